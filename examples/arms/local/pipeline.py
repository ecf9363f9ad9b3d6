"""A team's own system in miniature: one row of inputs on standard input, one reply on standard output."""

import json
import sys
from urllib.request import ProxyHandler, Request, build_opener

row = json.load(sys.stdin)
question = f"Policy: {row['policy']}\nContract: {row['document']}\nDoes the contract meet the policy?"
schema = {
    "type": "object",
    "properties": {"meets": {"type": "boolean"}},
    "required": ["meets"],
    "additionalProperties": False,
}
body = {
    "messages": [{"role": "user", "content": question}],
    "response_format": {"type": "json_schema", "json_schema": {"name": "answer", "schema": schema}},
    "max_tokens": 50,
}
request = Request(f"{sys.argv[1]}/chat/completions", json.dumps(body).encode(), {"Content-Type": "application/json"})
# No proxy from the environment: the document goes to the given address only.
with build_opener(ProxyHandler({})).open(request) as response:
    completion = json.load(response)
meets = json.loads(completion["choices"][0]["message"]["content"])["meets"]
reply = {
    "verdict": "compliant" if meets else "non_compliant",
    "input_tokens": completion["usage"]["prompt_tokens"],
    "output_tokens": completion["usage"]["completion_tokens"],
}
print(json.dumps(reply))
