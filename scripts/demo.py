"""Install da-component into .venv, and tag the example conversation."""

from environment import Environment

environment = Environment(".venv")
environment.create()
environment.module("pip", "install", "--quiet", "--editable", ".")
environment.module("da_component", "tag", "examples/conversation.txt")
