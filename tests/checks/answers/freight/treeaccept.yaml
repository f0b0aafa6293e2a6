slots:
  carrier: {aliases: [перевозчик]}
  driver: {aliases: [водитель]}
  dispatcher: {aliases: [диспетчер]}
  weight_kg: {aliases: [вес]}
  rate: {aliases: [ставка, тариф]}
  date: {aliases: [дата]}
  status: {aliases: [статус]}
