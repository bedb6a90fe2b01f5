// A stand-in for a WebSocket that makes plain requests: one waits for frames, and others carry the messages.

export class PolledSocket {
  constructor() {
    Object.assign(this, { readyState: WebSocket.CONNECTING, address: null, unsent: [], sending: false });
    this.leave = () => this.fail();
    addEventListener("pagehide", this.leave);
    this.listen().catch(() => this.fail());
  }

  async listen() {
    this.address = `poll/${await (await ask("poll", "POST")).text()}`;
    if (this.readyState !== WebSocket.CONNECTING) return;
    this.readyState = WebSocket.OPEN;
    this.onopen?.();
    while (this.readyState === WebSocket.OPEN) {
      for (const message of await (await ask(this.address, "GET")).json()) {
        if (message.close) return this.fail(message.close);
        this.onmessage?.({ data: JSON.stringify(message) });
      }
    }
  }

  // One request at a time, so that messages keep their order.
  async send(text) {
    this.unsent.push(text);
    if (this.sending) return;
    this.sending = true;
    try {
      while (this.unsent.length) await ask(this.address, "POST", this.unsent.splice(0, 16).join("\n"));
    } catch {
      this.fail();
    }
    this.sending = false;
  }

  fail(code) {
    this.close();
    this.onclose?.({ code });
  }

  close() {
    if (this.readyState === WebSocket.OPEN) ask(this.address, "DELETE").catch(() => {});
    this.readyState = WebSocket.CLOSED;
    removeEventListener("pagehide", this.leave);
  }
}

// Under the page's own referrer policy, a browser may hide the origin, which the table would refuse.
async function ask(address, method, body) {
  const answer = await fetch(address, { method, body, keepalive: method === "DELETE", referrerPolicy: "same-origin" });
  if (!answer.ok) throw new Error(answer.statusText);
  return answer;
}
