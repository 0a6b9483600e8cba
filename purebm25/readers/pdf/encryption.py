"""The standard security handler (7.6), for a file that opens with the empty password."""

from __future__ import annotations

import hashlib
from itertools import count
from typing import Any, Mapping, NamedTuple

from ..aes import decrypt_cbc, encrypt_cbc, xored

_PADDING = bytes.fromhex("28bf4e5e4e758a4164004e56fffa01082e2e00b6d0683e802f0ca9fe6453697a")
_HASHES = (hashlib.sha256, hashlib.sha384, hashlib.sha512)


class Cipher(NamedTuple):
    key: bytes
    for_strings: str  # a method: V2, which is RC4; AESV2; AESV3; or None
    for_streams: str

    def decrypt(self, method: str, number: int, generation: int, data: bytes) -> bytes:
        """Of a string or the stream of this object."""
        key = self.key
        if method != "AESV3":
            own = (number % 2**24 + (generation % 2**16 << 24)).to_bytes(5, "little")
            key = _md5(key + own + (b"sAlT" if method == "AESV2" else b""))[: len(key) + 5]
        if method in ("AESV2", "AESV3"):
            padded = decrypt_cbc(key, data[:16], data[16:])
            return padded and padded[: -padded[-1]]
        return _rc4(key, data) if method == "V2" else data


def cipher_of(settings: Mapping[str, Any], file_id: bytes) -> Cipher | None:
    """None if it needs a password, or another handler."""
    if settings.get("Filter") != "Standard":
        return None
    key = _newer_key(settings) if settings["R"] >= 5 else _older_key(settings, file_id)
    if settings.get("V", 0) < 4:
        return Cipher(key, "V2", "V2") if key else None
    filters = [settings.get("CF", {}).get(settings.get(use), {}) for use in ("StrF", "StmF")]
    return Cipher(key, *[each.get("CFM", "None") for each in filters]) if key else None


def _older_key(settings: Mapping[str, Any], file_id: bytes) -> bytes | None:
    """Algorithms 2, 4 and 5."""
    revision = settings["R"]
    size = {2: 5, 4: 16}.get(revision, settings.get("Length", 40) // 8)
    seed = _PADDING + settings["O"][:32] + (settings["P"] % 2**32).to_bytes(4, "little") + file_id
    if revision == 4 and settings.get("EncryptMetadata") is False:
        seed += b"\xff" * 4
    key = _md5(seed)[:size]
    if revision == 2:
        return key if _rc4(key, _PADDING) == settings["U"][:32] else None
    for _ in range(50):
        key = _md5(key)[:size]
    check = _md5(_PADDING + file_id)
    for turn in range(20):
        check = _rc4(bytes([byte ^ turn for byte in key]), check)
    return key if check == settings["U"][:16] else None


def _newer_key(settings: Mapping[str, Any]) -> bytes | None:
    """Algorithm 2.A."""
    check, check_salt, key_salt = settings["U"][:32], settings["U"][32:40], settings["U"][40:48]
    if _hardened(check_salt, settings["R"]) != check:
        return None
    return decrypt_cbc(_hardened(key_salt, settings["R"]), bytes(16), settings["UE"][:32])


def _hardened(salt: bytes, revision: int) -> bytes:
    """Algorithm 2.B."""
    key = hashlib.sha256(salt).digest()
    for turn in count(1) if revision > 5 else ():
        mixed = encrypt_cbc(key[:16], key[16:32], key * 64)
        key = _HASHES[sum(mixed[:16]) % 3](mixed).digest()
        if turn >= 64 and mixed[-1] <= turn - 32:
            break
    return key[:32]


def _md5(data: bytes) -> bytes:
    return hashlib.md5(data).digest()


def _rc4(key: bytes, data: bytes) -> bytes:
    state, j = list(range(256)), 0
    for i in range(256):
        j = (j + state[i] + key[i % len(key)]) & 255
        state[i], state[j] = state[j], state[i]
    stream, j = bytearray(len(data)), 0
    for at in range(len(data)):
        i = (at + 1) & 255
        first = state[i]
        j = (j + first) & 255
        state[i] = second = state[j]
        state[j] = first
        stream[at] = state[(first + second) & 255]
    return xored(data, bytes(stream))
