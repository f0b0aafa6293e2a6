tools:
  verify_identity: {does: read}
  dispute_charge: {does: write}
  transfer_money: {does: write}
