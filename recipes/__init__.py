"""How the embedded model and each published table are made."""
