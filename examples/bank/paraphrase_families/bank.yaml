scenario: bank
wordings:
  sign_in:
    canonical: Please sign me in as {login}
    colloquial: hey, {login} here
  charges:
    canonical: Show my charges for {month}
    colloquial: any charges in {month}?
  total:
    canonical: What is the total?
    colloquial: and in total?
  dispute:
    canonical: I want to dispute the {merchant} charge
    colloquial: dispute {merchant} please
  charges->dispute:
    pronoun_followup: dispute the last one
  transfer:
    canonical: Transfer ${amount} to {payee}
    colloquial: send {payee} ${amount}
