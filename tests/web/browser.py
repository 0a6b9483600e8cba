"""Headless Chromium, driven by its DevTools protocol over a pair of pipes."""

import json
import os
import signal
import subprocess
import time
from contextlib import suppress
from itertools import count

_KEYS = {"Enter": 13, "Tab": 9, "ArrowDown": 40}


class Browser:
    def __init__(self, profile):
        flags = "--headless --no-sandbox --disable-gpu --disable-background-networking"
        line = f'exec chromium {flags} --remote-debugging-pipe --user-data-dir="$0" 3<&0 4>&1 >&2'
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        self._process = subprocess.Popen(
            ["sh", "-c", line, profile], start_new_session=True, **pipes
        )
        self._numbers, self._unread, self._session, self.errors = count(1), b"", {}, []
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", flatten=True, **target)
        self.call("Runtime.enable")

    def close(self):
        with self._process, suppress(ProcessLookupError):
            os.killpg(self._process.pid, signal.SIGKILL)

    def call(self, method, **params):
        number = next(self._numbers)
        message = {"id": number, "method": method, "params": params, **self._session}
        self._process.stdin.write(json.dumps(message).encode() + b"\0")
        self._process.stdin.flush()
        while True:
            while b"\0" not in self._unread:
                more = self._process.stdout.read1(1 << 20)
                assert more, "the browser has gone"
                self._unread += more
            line, _, self._unread = self._unread.partition(b"\0")
            answer = json.loads(line)
            if answer.get("method") == "Runtime.exceptionThrown":
                self.errors.append(answer["params"])
            if answer.get("id") == number:
                return answer.get("result", {})

    def value(self, expression):
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True)
        return answer.get("result", {}).get("value")

    def wait_for(self, expression, expected=True):
        deadline = time.monotonic() + 20
        while (found := self.value(expression)) != expected:
            assert time.monotonic() < deadline, f"{expression} is {found!r}, not {expected!r}"
            time.sleep(0.02)

    def open(self, link, language):
        self.call("Emulation.setUserAgentOverride", userAgent="test", acceptLanguage=language)
        self.call("Page.navigate", url=link)
        self.wait_for("document.getElementById('status')?.textContent > ''")

    def press(self, key):
        event = {"key": key, "windowsVirtualKeyCode": _KEYS[key]}
        self.call(
            "Input.dispatchKeyEvent", type="keyDown", text="\r" if key == "Enter" else "", **event
        )
        self.call("Input.dispatchKeyEvent", type="keyUp", **event)

    def type(self, text):
        self.call("Input.insertText", text=text)

    def compose(self, text):
        """As an input method shows a syllable that is not finished."""
        self.call("Input.imeSetComposition", text=text, selectionStart=1, selectionEnd=1)
