"""AES (FIPS 197), for documents that open without a password but are encrypted all the same.

Decrypting works on all the blocks at once. Each of a block's 16 places is one `bytes` object with
that byte of every block, so a table lookup is a `translate` and an XOR is one on big integers.
"""

from __future__ import annotations

from functools import lru_cache, reduce
from operator import xor
from struct import pack, unpack


def _times(a: int, b: int) -> int:
    """In the field of 256 elements."""
    product = 0
    while b:
        product ^= a if b & 1 else 0
        a, b = (a << 1) ^ (0x11B if a & 0x80 else 0), b >> 1
    return product


def _substitutions() -> bytes:
    powers = [1]
    while len(powers) < 255:
        powers.append(_times(powers[-1], 3))
    inverses = {0: 0, **{power: powers[-n] for n, power in enumerate(powers)}}
    spread = (reduce(xor, [inverses[byte] << n for n in range(5)]) for byte in range(256))
    return bytes([(bits ^ bits >> 8 ^ 0x63) & 0xFF for bits in spread])


_SUBSTITUTE = _substitutions()
_UNSUBSTITUTE = bytes(map(_SUBSTITUTE.index, range(256)))
_UNMIX = [bytes([_times(byte, factor) for byte in range(256)]) for factor in (14, 11, 13, 9)]


def decrypt_ecb(key: bytes, data: bytes) -> bytes:
    """Bytes past the last whole block are dropped."""
    count, (first, *middle, last) = len(data) // 16, _round_keys(key)

    def plus(places: list[bytes], round_key: bytes) -> list[bytes]:
        return [place.translate(_adding(byte)) for place, byte in zip(places, round_key)]

    def unshifted(places: list[bytes]) -> list[bytes]:
        return [places[(at - 4 * (at % 4)) % 16].translate(_UNSUBSTITUTE) for at in range(16)]

    def unmixed(places: list[bytes], at: int) -> bytes:
        column = [places[at - at % 4 + (at + n) % 4] for n in range(4)]
        products = [int.from_bytes(p.translate(table), "big") for p, table in zip(column, _UNMIX)]
        return reduce(xor, products).to_bytes(count, "big")

    places = plus([data[at : 16 * count : 16] for at in range(16)], last)
    for round_key in reversed(middle):
        places = plus(unshifted(places), round_key)
        places = [unmixed(places, at) for at in range(16)]
    plain = bytearray(16 * count)
    for at, place in enumerate(plus(unshifted(places), first)):
        plain[at::16] = place
    return bytes(plain)


def decrypt_cbc(key: bytes, vector: bytes, data: bytes) -> bytes:
    plain = decrypt_ecb(key, data)
    return xored(plain, (vector + data)[: len(plain)])


def encrypt_cbc(key: bytes, vector: bytes, data: bytes) -> bytes:
    """Each block needs the one before, so this is slow. PDF's newest keys are derived by it."""
    first, *middle, last = [unpack(">4I", round_key) for round_key in _round_keys(key)]
    t0, t1, t2, t3 = _mixing_tables()
    blocks = [vector]
    for at in range(0, len(data), 16):
        a, b, c, d = map(xor, unpack(">4I", xored(data[at : at + 16], blocks[-1])), first)
        for k0, k1, k2, k3 in middle:
            a, b, c, d = (
                t0[a >> 24] ^ t1[b >> 16 & 255] ^ t2[c >> 8 & 255] ^ t3[d & 255] ^ k0,
                t0[b >> 24] ^ t1[c >> 16 & 255] ^ t2[d >> 8 & 255] ^ t3[a & 255] ^ k1,
                t0[c >> 24] ^ t1[d >> 16 & 255] ^ t2[a >> 8 & 255] ^ t3[b & 255] ^ k2,
                t0[d >> 24] ^ t1[a >> 16 & 255] ^ t2[b >> 8 & 255] ^ t3[c & 255] ^ k3,
            )
        shifted = (pack(">4I", a, b, c, d) * 5)[::5]
        blocks.append(xored(shifted.translate(_SUBSTITUTE), pack(">4I", *last)))
    return b"".join(blocks[1:])


def xored(first: bytes, second: bytes) -> bytes:
    """Of equal lengths."""
    return (int.from_bytes(first, "big") ^ int.from_bytes(second, "big")).to_bytes(
        len(first), "big"
    )


def _round_keys(key: bytes) -> list[bytes]:
    if len(key) not in (16, 24, 32):
        raise ValueError("an AES key has the wrong length")
    words, size, constant = [key[at : at + 4] for at in range(0, len(key), 4)], len(key) // 4, 1
    while len(words) < 4 * (size + 7):
        word = words[-1]
        if len(words) % size == 0:
            word = xored((word[1:] + word[:1]).translate(_SUBSTITUTE), bytes([constant, 0, 0, 0]))
            constant = _times(constant, 2)
        elif size == 8 and len(words) % size == 4:
            word = word.translate(_SUBSTITUTE)
        words.append(xored(word, words[-size]))
    return [b"".join(words[at : at + 4]) for at in range(0, len(words), 4)]


@lru_cache(None)
def _adding(byte: int) -> bytes:
    return bytes([other ^ byte for other in range(256)])


@lru_cache(None)
def _mixing_tables() -> list[list[int]]:
    """What a byte in each row of a column adds to the column, substituted and mixed."""
    columns = [bytes([_times(byte, 2), byte, byte, _times(byte, 3)]) for byte in _SUBSTITUTE]
    return [
        [int.from_bytes((c * 2)[4 - row : 8 - row], "big") for c in columns] for row in range(4)
    ]
