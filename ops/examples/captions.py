"""Sends a speech recogniser's output through wordtide on Kafka, and prints the cased captions.

Standard input has Vosk's JSON, one object a line: `{"partial": ...}` while a phrase is being
spoken, then `{"text": ...}`. In the output, `|` marks the end of the text that will not change.

    recogniser | python ops/examples/captions.py 127.0.0.1:9092 studio-1
"""

import json
import sys

from kafka import KafkaConsumer, KafkaProducer, TopicPartition


def main(address: str, feed: str, prefix: str = "wordtide.") -> None:
    key, topic = feed.encode(), f"{prefix}truecase.results"
    with (
        KafkaProducer(bootstrap_servers=address) as producer,
        KafkaConsumer(bootstrap_servers=address) as consumer,
    ):
        partitions = [TopicPartition(topic, n) for n in consumer.partitions_for_topic(topic)]
        consumer.assign(partitions)
        for partition, end in consumer.end_offsets(partitions).items():
            consumer.seek(partition, end)
        results = (json.loads(message.value) for message in consumer if message.key == key)

        for number, line in enumerate(sys.stdin):
            heard = json.loads(line)
            final = "text" in heard
            text = heard["text" if final else "partial"]
            request = {"id": number, "lang": "en", "feed": feed, "text": text, "final": final}
            # The key sends a whole feed to one replica, in order.
            producer.send(f"{prefix}truecase.requests", json.dumps(request).encode(), key)
            result = next(result for result in results if result["id"] == number)
            cased, stable = result["text"], result["stable"]
            print(f"{cased[:stable]}|{cased[stable:]}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
