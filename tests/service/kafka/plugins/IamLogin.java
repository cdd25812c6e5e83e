import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.security.Provider;
import java.security.Security;
import java.util.Map;
import javax.security.auth.Subject;
import javax.security.auth.callback.CallbackHandler;
import javax.security.sasl.SaslServer;
import javax.security.sasl.SaslServerFactory;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.apache.kafka.common.security.plain.PlainLoginModule;

/**
 * Teaches a broker AWS_MSK_IAM. It posts each client's signed request to the test's mock of IAM,
 * which answers with the client's principal or refuses.
 */
public class IamLogin extends PlainLoginModule {
  private static final String MECHANISM = "AWS_MSK_IAM";
  private static volatile String url;

  @Override
  public void initialize(
      Subject subject, CallbackHandler handler, Map<String, ?> state, Map<String, ?> options) {
    url = (String) options.get("url");
    Provider provider = new Provider(MECHANISM, "1", "A mock of Amazon's mechanism") {};
    provider.put("SaslServerFactory." + MECHANISM, Factory.class.getName());
    Security.addProvider(provider);
  }

  public static class Factory implements SaslServerFactory {
    public SaslServer createSaslServer(
        String mechanism, String protocol, String host, Map<String, ?> props, CallbackHandler cb) {
      return new Server();
    }

    public String[] getMechanismNames(Map<String, ?> props) {
      return new String[] {MECHANISM};
    }
  }

  private static class Server implements SaslServer {
    private String principal;

    public byte[] evaluateResponse(byte[] signed) {
      try {
        HttpURLConnection iam = (HttpURLConnection) new URL(url).openConnection();
        iam.setDoOutput(true);
        iam.getOutputStream().write(signed);
        principal = new String(iam.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
      } catch (IOException refusal) {
        throw new SaslAuthenticationException("Access denied");
      }
      return "{\"version\":\"2020_10_22\",\"request-id\":\"1\"}".getBytes(StandardCharsets.UTF_8);
    }

    public boolean isComplete() {
      return principal != null;
    }

    public String getAuthorizationID() {
      return principal;
    }

    public String getMechanismName() {
      return MECHANISM;
    }

    public Object getNegotiatedProperty(String name) {
      return null;
    }

    public byte[] unwrap(byte[] bytes, int offset, int length) {
      throw new IllegalStateException("TLS protects the connection");
    }

    public byte[] wrap(byte[] bytes, int offset, int length) {
      throw new IllegalStateException("TLS protects the connection");
    }

    public void dispose() {}
  }
}
