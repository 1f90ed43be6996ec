"""An OpenAI-compatible server on loopback that answers by simple rules, and fails or dawdles when told to."""

import base64
import json
import re
import threading
import time
import zlib
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

import numpy as np


class Request(NamedTuple):
    number: int
    path: str
    body: dict
    authorization: str
    received: float

    @property
    def is_chat(self):
        return self.path.endswith("/chat/completions")

    @property
    def material(self):
        return json.loads(self.body["messages"][-1]["content"])


class Reply(NamedTuple):
    body: object
    status: int = 200
    headers: tuple = ()


def error(status, message, headers=(), **details):
    return Reply({"error": {"message": message, **details}}, status, headers)


def completion(content, finish_reason="stop", logprobs=None, refusal=None):
    message = {"role": "assistant", "content": content, "refusal": refusal}
    choice = {"message": message, "finish_reason": finish_reason, "logprobs": logprobs}
    return Reply({"choices": [choice], "usage": {"total_tokens": 10}})


def long_words(text):
    return re.findall(r"\w{4,}", text.lower())


def hashed_words(texts):
    """As long as ada-002's vectors. Texts that share words are alike."""
    vectors = np.zeros((len(texts), 1536), np.float32)
    for vector, text in zip(vectors, texts, strict=True):
        for word in long_words(text) or [text]:
            vector[zlib.crc32(word.encode()) % 1536] += 1
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def chat_answer(material):
    if "passage" in material:
        event = set(long_words(material["event"]))
        return {"answer": 2 * len(event & set(long_words(material["passage"]))) > len(event)}
    if "question" in material:
        return {"answer": len(material["question"]) % 2 == 0}
    if "document" in material:
        return {"events": re.split(r"(?<=[.!?])\s+", material["document"].strip())[:5]}
    if "events" in material:
        return {"events": [event.replace("Tim", "a boy") for event in material["events"]]}
    return {"events": [f"It was the day when {material['event']}"]}


class Loopback(ThreadingHTTPServer):
    """`fault(request)` may return a `Reply` to send in place of the answer."""

    request_queue_size = 256

    def __init__(self, latency=0.0, embed=hashed_words):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"http://127.0.0.1:{self.server_port}/v1"
        self.latency = latency
        self.embed = embed
        self.fault = lambda request: None
        self.requests = []
        self.answered = []
        self.tokens = 0
        self.in_flight = self.most_in_flight = 0
        self.lock = threading.Lock()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()

    def paid_for(self):
        """Each prompt and text that was answered, as often as it was."""
        return [
            item
            for request in self.answered
            for item in ([json.dumps(request.body["messages"])] if request.is_chat else request.body["input"])
        ]

    def answer(self, request):
        if request.is_chat:
            content = json.dumps(chat_answer(request.material))
            reply = completion(content)
            texts = [content, *(message["content"] for message in request.body["messages"])]
        else:
            texts = request.body["input"]
            packed = request.body.get("encoding_format") == "base64"
            rows = [base64.b64encode(row.tobytes()).decode() if packed else row.tolist() for row in self.embed(texts)]
            # The API gives each vector an index, and promises no order.
            reply = Reply({"data": [{"index": index, "embedding": row} for index, row in enumerate(rows)][::-1]})
        tokens = sum(len(re.findall(r"\w+|\S", text)) for text in texts)
        reply.body["usage"] = {"total_tokens": tokens}
        with self.lock:
            self.answered.append(request)
            self.tokens += tokens
        return reply


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        # A client that has timed out or was killed is gone.
        with suppress(ConnectionError):
            super().handle()

    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with server.lock:
            request = Request(len(server.requests), self.path, body, self.headers["Authorization"], time.monotonic())
            server.requests.append(request)
            server.in_flight += 1
            server.most_in_flight = max(server.most_in_flight, server.in_flight)
        reply = server.fault(request)
        if reply is None:
            time.sleep(server.latency)
            reply = server.answer(request)
        with server.lock:
            server.in_flight -= 1
        content = (reply.body if isinstance(reply.body, str) else json.dumps(reply.body)).encode()
        self.send_response(reply.status)
        for name, value in (("Content-Type", "application/json"), ("Content-Length", len(content)), *reply.headers):
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *arguments):
        pass
