// Follows a feed's events. It uses a WebSocket, because a browser gives one host only six HTTP
// connections, and each stream of server-sent events would hold one of them.

const RETRY_MS = 1000;
const SILENCE_MS = 40_000; // the service sends a message at least every 15 s

// Calls `onResults` with each batch of results after the event id `after`, or else from now on, and
// `onState` with "connected" or "lost". It reconnects by itself, and then gets what it has missed
// unless `resumes` says no. `query` holds the token. Returns a function that stops it.
export function follow(feed, { query, after, resumes = () => true, onResults, onState }) {
  let socket, timer;

  function stop() {
    clearTimeout(timer);
    socket.onmessage = socket.onclose = null;
    socket.close();
  }

  function retry() {
    stop();
    onState("lost");
    timer = setTimeout(() => connect(resumes() ? after : undefined), RETRY_MS);
  }

  function connect(last) {
    const url = new URL(`../../v1/feeds/${encodeURIComponent(feed)}/events?${query}`, import.meta.url);
    url.protocol = url.protocol.replace("http", "ws");
    if (last != null) url.searchParams.set("after", last);
    socket = new WebSocket(url);
    socket.onclose = retry;
    socket.onmessage = ({ data }) => {
      clearTimeout(timer);
      timer = setTimeout(retry, SILENCE_MS);
      const { id, results } = JSON.parse(data);
      after = id;
      onState("connected");
      if (results.length) onResults(results);
    };
  }

  connect(after);
  return stop;
}
