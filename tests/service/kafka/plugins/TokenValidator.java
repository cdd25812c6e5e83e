import javax.security.auth.callback.Callback;
import javax.security.auth.callback.UnsupportedCallbackException;
import org.apache.kafka.common.security.oauthbearer.OAuthBearerExtensionsValidatorCallback;
import org.apache.kafka.common.security.oauthbearer.internals.unsecured.OAuthBearerUnsecuredValidatorCallbackHandler;

/** Adds the two extensions that Confluent Cloud requires to Kafka's own check of unsigned tokens. */
public class TokenValidator extends OAuthBearerUnsecuredValidatorCallbackHandler {
  @Override
  public void handle(Callback[] callbacks) throws UnsupportedCallbackException {
    if (callbacks[0] instanceof OAuthBearerExtensionsValidatorCallback extensions) {
      require(extensions, "logicalCluster", "lkc-1");
      require(extensions, "identityPoolId", "pool-2");
    } else {
      super.handle(callbacks);
    }
  }

  private static void require(
      OAuthBearerExtensionsValidatorCallback extensions, String name, String value) {
    if (value.equals(extensions.inputExtensions().map().get(name))) {
      extensions.valid(name);
    } else {
      extensions.error(name, "is missing or wrong");
    }
  }
}
