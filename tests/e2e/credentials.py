"""Certificates and NATS credentials for one test, signed by openssl."""
import base64
import binascii
import json
import os
import subprocess

ED25519_PKCS8_HEAD = bytes.fromhex("302e020100300506032b657004220420")


def openssl(*arguments):
    return subprocess.run(["openssl", *map(str, arguments)], check=True, capture_output=True).stdout


def certificate(folder, name, authority=None, holder="IP:127.0.0.1"):
    """Writes NAME.pem and NAME.key, and gives their paths. With no authority, it is one."""
    pem, key = str(folder / f"{name}.pem"), str(folder / f"{name}.key")
    signing = ("-CA", authority[0], "-CAkey", authority[1], "-addext", f"subjectAltName={holder}",
               "-addext", "basicConstraints=CA:FALSE") if authority else ()
    openssl("req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-days", 1,
            "-subj", f"/CN={name}", "-out", pem, "-keyout", key, *signing)
    return pem, key


def _base32(data):
    return base64.b32encode(data + binascii.crc_hqx(data, 0).to_bytes(2, "little")).decode().rstrip("=")


def _base64(data):
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


class NatsKey:
    """An Ed25519 key of an operator, an account or a user. As text, a key starts with the initial of its role."""

    def __init__(self, folder, role):
        initial, secret = ord(role[0]) - ord("a"), os.urandom(32)
        self.role, self._file = role, folder / f"{role}-{os.urandom(4).hex()}.der"
        self._file.write_bytes(ED25519_PKCS8_HEAD + secret)
        public = openssl("pkey", "-inform", "DER", "-in", self._file, "-pubout", "-outform", "DER")[-32:]
        self.public = _base32(bytes([initial << 3]) + public)
        self.seed = _base32(((ord("S") - ord("A")) << 11 | initial << 6).to_bytes(2, "big") + secret)

    def vouch_for(self, holder, **claims):
        """A JSON web token."""
        parts = ({"typ": "JWT", "alg": "ed25519-nkey"},
                 {"iat": 1, "iss": self.public, "sub": holder.public, "name": holder.role,
                  "nats": {"type": holder.role, "version": 2} | claims})
        text = self._file.with_suffix(".txt")
        text.write_text(".".join(_base64(json.dumps(part).encode()) for part in parts))
        signature = openssl("pkeyutl", "-sign", "-rawin", "-keyform", "DER", "-inkey", self._file, "-in", text)
        return f"{text.read_text()}.{_base64(signature)}"


def operator_with_user(path):
    """Writes a user's .creds file, and gives the settings of a broker that admits that user."""
    operator, account, user = (NatsKey(path.parent, role) for role in ("operator", "account", "user"))
    unlimited = {"subs": -1, "data": -1, "payload": -1}
    blocks = {"NATS USER JWT": account.vouch_for(user, **unlimited), "USER NKEY SEED": user.seed}
    path.write_text("".join(f"-----BEGIN {name}-----\n{text}\n------END {name}------\n\n"
                            for name, text in blocks.items()))
    return {"operator": operator.vouch_for(operator), "resolver": "MEMORY",
            "resolver_preload": {account.public: operator.vouch_for(account, limits=unlimited | {"conn": -1})}}
