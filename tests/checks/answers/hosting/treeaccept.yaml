slots:
  cost: {aliases: [стоимость, расходы]}
  date: {aliases: [дата]}
  project: {aliases: [проект]}
  owner: {aliases: [владелец]}
  on_call: {aliases: [дежурный]}
