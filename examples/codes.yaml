billing: Asks or complains about a bill, a charge or a payment.
identity: Asks for or gives a name, an address or an account number.
timing: Says or asks when something will happen, such as a delivery or an appointment.
