format: 1
slots:
  order_id: {aliases: [order]}
