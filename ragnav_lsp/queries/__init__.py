"""One module for each kind of question. None knows whether the graph or the live scan answers."""
