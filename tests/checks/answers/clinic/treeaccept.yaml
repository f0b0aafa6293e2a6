slots:
  patient: {aliases: [пациент]}
  doctor: {aliases: [врач, physician]}
  nurse: {aliases: [медсестра]}
  price: {aliases: [стоимость, цена, cost]}
  copay: {aliases: [доплата]}
  date: {aliases: [дата]}
  status: {aliases: [статус]}
  dose_mg: {aliases: [доза, dose]}
