// A proxy on loopback that adds a key to each request, since the conformance suite cannot send one. Prints its port.
import { createServer, request } from "node:http";

const [port, key] = process.argv.slice(2);

const proxy = createServer((incoming, outgoing) => {
  const headers = { ...incoming.headers, authorization: `Bearer ${key}` };
  const onward = request({ host: "127.0.0.1", port, path: incoming.url, method: incoming.method, headers }, (answer) => {
    outgoing.writeHead(answer.statusCode, answer.headers).flushHeaders();
    answer.pipe(outgoing);
  });
  onward.on("error", () => outgoing.destroy());
  outgoing.on("close", () => onward.destroy());
  incoming.pipe(onward);
});

proxy.listen(0, "127.0.0.1", () => console.log(proxy.address().port));
