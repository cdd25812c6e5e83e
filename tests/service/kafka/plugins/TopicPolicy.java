import java.util.Map;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.server.policy.CreateTopicPolicy;

/**
 * Refuses topics as managed services do. The start of a topic's name holds its rules, so that each
 * test can choose them: "most-1000." caps max.message.bytes, and the others are named below.
 */
public class TopicPolicy implements CreateTopicPolicy {
  @Override
  public void validate(RequestMetadata topic) {
    Map<String, String> configs = topic.configs();
    for (String rule : topic.topic().split("\\.")) {
      if (rule.startsWith("most-")) {
        long size = Long.parseLong(configs.getOrDefault("max.message.bytes", "0"));
        refuseIf(size > Long.parseLong(rule.substring(5)), "Messages may not be so large");
      } else if (rule.startsWith("fixed-")) {
        String key = rule.substring(6).replace('-', '.');
        refuseIf(configs.containsKey(key), key + " may not be set");
      } else if (rule.startsWith("needs-")) {
        String key = rule.substring(6).replace('-', '.');
        refuseIf(!configs.containsKey(key), key + " must be set");
      } else if (rule.equals("week")) {
        refuseIf(Long.parseLong(configs.get("retention.ms")) > 604_800_000, "Keep a week at most");
      }
    }
  }

  private static void refuseIf(boolean broken, String reason) {
    if (broken) {
      throw new PolicyViolationException(reason);
    }
  }

  @Override
  public void configure(Map<String, ?> configs) {}

  @Override
  public void close() {}
}
