"""One module per framework, and the loop that serves calls in a worker process."""
