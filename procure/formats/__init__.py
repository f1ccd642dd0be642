"""Result formats: one file each, read into claims. No reader invents a value that its file does not hold."""
