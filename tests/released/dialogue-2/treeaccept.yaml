format: 1
slots:
  order: {aliases: [order_id]}
