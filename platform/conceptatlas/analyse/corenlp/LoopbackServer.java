import com.sun.net.httpserver.BasicAuthenticator;
import com.sun.net.httpserver.HttpServer;
import edu.stanford.nlp.pipeline.StanfordCoreNLPServer;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.Properties;

/**
 * CoreNLP's own request handler on a free loopback port: its stock server listens on every interface.
 *
 * <p>Reads a password from its input, prints its port, and runs until the input closes. That happens
 * when the process that started it ends, even if that process is killed. Its argument is a temporary
 * folder with a log in it, which such a process could not remove.
 */
public class LoopbackServer extends StanfordCoreNLPServer {
  private static final int TIMEOUT_MILLISECONDS = 600_000;

  LoopbackServer() throws IOException {
    super(new Properties(), 0, TIMEOUT_MILLISECONDS, false);
    quiet = true;
  }

  int listen(String secret) throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), 0);
    CoreNLPHandler handler = new CoreNLPHandler(new Properties(), asked -> true, done -> {}, null, "/");
    server.createContext("/", handler).setAuthenticator(new BasicAuthenticator("corenlp") {
      @Override
      public boolean checkCredentials(String user, String given) {
        return MessageDigest.isEqual(
            secret.getBytes(StandardCharsets.UTF_8), given.getBytes(StandardCharsets.UTF_8));
      }
    });
    server.start();
    return server.getAddress().getPort();
  }

  public static void main(String[] arguments) {
    new File(arguments[0]).deleteOnExit();
    try {
      BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
      System.out.println("port " + new LoopbackServer().listen(input.readLine()));
      System.setOut(System.err);
      input.readLine();
      new File(arguments[0], "log").delete();
    } catch (IOException error) {
      error.printStackTrace();
    }
    System.exit(0);
  }
}
