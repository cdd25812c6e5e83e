"""Everything that talks to Kafka, apart from the log itself."""
