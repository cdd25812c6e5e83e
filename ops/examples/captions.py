"""Sends a recogniser's messages, one a line, through wordtide on Kafka, and prints the transcript.

recogniser | python ops/examples/captions.py 127.0.0.1:9092 studio
"""

import json
import sys
import threading

from kafka import KafkaConsumer, KafkaProducer, TopicPartition


def send(address: str, topic: str, key: bytes) -> None:
    headers = [("lang", b"en")]
    with KafkaProducer(bootstrap_servers=address) as producer:
        for line in sys.stdin.buffer:
            producer.send(topic, line, key, headers)  # the key keeps a feed on one replica
        producer.send(topic, json.dumps({"close": True, "id": "last"}).encode(), key, headers)
        producer.flush()


def main(address: str, feed: str, prefix: str = "wordtide.") -> None:
    key, topic = feed.encode(), f"{prefix}caption.results"
    with KafkaConsumer(bootstrap_servers=address, isolation_level="read_committed") as consumer:
        partitions = [TopicPartition(topic, n) for n in consumer.partitions_for_topic(topic)]
        consumer.assign(partitions)
        for partition, end in consumer.end_offsets(partitions).items():
            consumer.seek(partition, end)
        threading.Thread(target=send, args=[address, f"{prefix}caption.requests", key]).start()
        for result in (json.loads(message.value) for message in consumer if message.key == key):
            print(result["committed"], end="", flush=True)
            if result.get("id") == "last":
                break
    print()


if __name__ == "__main__":
    main(*sys.argv[1:])
