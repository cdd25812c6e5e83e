"""The wordtide service. Its interface is the command line, Kafka and HTTP, not these modules."""
