"""What is done with an optimum: diagnoses, Coq certificates, slower methods and leave-one-out."""
