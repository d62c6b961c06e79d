"""What the searches run on: the compiler, the caches, the machine, and the processes of outside code."""
