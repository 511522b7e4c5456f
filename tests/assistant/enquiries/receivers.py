"""A real mail server on loopback, which a test can tell to misbehave."""

import asyncio
import email
import email.policy
import socket
from contextlib import contextmanager

from aiosmtpd.controller import Controller


class Mailbox:
    def __init__(self, port):
        self.port = port
        self.envelopes = []
        # By SMTP command: an answer to give in place of the usual one, "hang", or a function to call first.
        self.on = {}

    @property
    def messages(self):
        return [email.message_from_bytes(one.content, policy=email.policy.default) for one in self.envelopes]

    async def _answer(self, command, usual):
        planned = self.on.get(command, usual)
        if callable(planned):
            planned()
            return usual
        if planned == "hang":
            await asyncio.Event().wait()
        return planned

    async def handle_EHLO(self, server, session, envelope, hostname, responses):
        session.host_name = hostname
        return await self._answer("EHLO", responses)

    async def handle_RCPT(self, server, session, envelope, address, options):
        envelope.rcpt_tos.append(address)
        return await self._answer("RCPT", "250 OK")

    async def handle_DATA(self, server, session, envelope):
        if not str(self.on.get("DATA")).startswith(("4", "5")):
            self.envelopes.append(envelope)
        return await self._answer("DATA", "250 OK")

    async def handle_QUIT(self, server, session, envelope):
        return await self._answer("QUIT", "221 Bye")


@contextmanager
def mail_server():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        mailbox = Mailbox(probe.getsockname()[1])
    controller = Controller(mailbox, hostname="127.0.0.1", port=mailbox.port, server_hostname="localhost")
    controller.start()
    try:
        yield mailbox
    finally:
        controller.stop()


@contextmanager
def closed_port():
    """A port that is ours, and where nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]
