slots:
  bonus: {aliases: [премия]}
  date: {aliases: [дата]}
  employee: {aliases: [сотрудник]}
  supervisor: {aliases: [руководитель]}
  mentor: {aliases: [наставник]}
