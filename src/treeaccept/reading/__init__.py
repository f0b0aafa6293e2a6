"""What words mean. No other package asks that, and each rule here may say that it is unsure."""
