# Model-written.
Apertura: Saluda y da la bienvenida al servicio.
Cierre: Se despide o da las gracias al final de la llamada.
Pregunta: Pregunta por horarios, precios o trenes, o pide un dato.
Respuesta: Responde con la información pedida, como una hora, un precio o una ciudad.
Confirmacion: Repite los datos del viaje para confirmar que se han entendido bien.
Nueva_consulta: Pregunta si se desea algo más.
Espera: Pide que se espere un momento.
Afirmacion: Dice que sí.
Negacion: Dice que no.
No_entendido: Dice que no ha entendido y pide que se repita.
