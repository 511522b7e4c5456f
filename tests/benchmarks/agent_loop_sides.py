"""One market's share of `agent_loop`. It prints a JSON line a turn."""

import asyncio
import json
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import agents
from django.conf import settings
from django.core.management import call_command
from openai import AsyncOpenAI

from assistant.llm import prompt
from assistant.llm.grounding import changes_in, span_of
from assistant.llm.schemas import tool_schemas
from assistant.masking import mask_contacts
from assistant.models import Channel, Conversation, Step
from assistant.models.agent import ModelSettings
from assistant.tools.contract import ToolContext
from assistant.tools.gate import run_tool
from assistant.tools.inputs import ToolCall
from assistant.tools.registry import TOOLS
from assistant.tools.state import ChatState
from assistant.turns.agent import configured_model
from assistant.turns.replay import read_scripts
from assistant.turns.running import converse
from search.installation import current_market, stock_names
from search.stock.sample import sample_vehicles
from search.stock.saving import add_vehicles
from tests.scripted_model import ScriptedModel, calls, says, tool

# Few enough that the shoppers wait for the model, and not for the processor.
AT_ONCE = 4


def new_conversation():
    return Conversation.objects.create(channel=Channel.REPLAY)


def key_of(messages):
    return tuple(mask_contacts(text.strip())[: prompt.LONGEST_RECENT] for text in messages[-1 - prompt.RECENT_TURNS :])


def proposed_for(reading):
    """The reader's calls, as a model would make them: it accepts an offer by quoting the answer, not the offer."""
    text, proposed = reading.run.text, reading.data["calls"]
    for change in (change for call in proposed for change in changes_in(call.get("arguments"))):
        if not span_of(change.get("quote", ""), text):
            change["quote"] = mask_contacts(text)
    return proposed


class Script:
    """What the reader made of each turn, learnt while routing auto takes the conversations one at a time."""

    def __init__(self):
        self.calls, self.run_ids = {}, {}

    def learn(self, messages):
        reading = Step.objects.filter(kind=Step.Kind.READING).select_related("run").last()
        self.calls[key_of(messages)] = proposed_for(reading)
        self.run_ids[tuple(messages)] = reading.run_id

    def answer(self, request):
        items = request["input"]
        if items[-1].get("type") == "function_call_output":
            return says("Here is what I found.")
        messages = [item["content"] for item in items if item.get("role") == "user"]
        if request.get("store") is False:
            opening = json.loads(messages[0])
            messages = [*(turn["shopper"] for turn in opening.get("earlier", ())), opening["message"]]
        if key_of(messages) not in self.calls:
            self.learn(messages)
        return calls(*(tool(call["name"], **call.get("arguments", {})) for call in self.calls[key_of(messages)]))


class SdkSide:
    def __init__(self, url):
        agents.set_tracing_disabled(True)
        self.loop = asyncio.new_event_loop()
        threading.Thread(target=self.loop.run_forever, daemon=True).start()
        self.agent = agents.Agent(
            name="search",
            instructions=prompt.instructions(stock_names()),
            model=agents.OpenAIResponsesModel("scripted", AsyncOpenAI(base_url=url, api_key="none")),
            tools=[
                agents.FunctionTool(schema["name"], schema["description"], schema["parameters"], self.invoke)
                for schema in tool_schemas(advice=False)
                if schema["name"] in TOOLS
            ],
        )

    @staticmethod
    async def invoke(context, arguments):
        memory = context.context
        # The SDK starts a response's calls together, and they share one search.
        async with memory["lock"]:
            call = ToolCall(name=context.tool_name, arguments=json.loads(arguments))
            result = await asyncio.to_thread(run_tool, call, memory["context"])
            memory["context"] = replace(memory["context"], state=result.state)
        return prompt.feedback("", result, result.state)["output"]

    def turn(self, memory, text, run_id):
        state = memory["context"].state
        # Undo looks an earlier state up by its run, so this side borrows the reader's.
        memory["context"] = replace(memory["context"], run_id=run_id, on_screen=state.listing)
        items = [*memory["history"], {"role": "user", "content": text}]
        running = agents.Runner.run(self.agent, items, context=memory)
        result = asyncio.run_coroutine_threadsafe(running, self.loop).result()
        memory["history"] = result.to_input_list()
        return {"requests": len(result.raw_responses), "search": memory["context"].state.constraints.wishes()}


def our_turn(conversation, text, model):
    run = converse(conversation, text, model=model)
    search = ChatState.model_validate(run.after).constraints.wishes()
    return {"requests": run.model_calls, "fell_back": run.status != "done", "search": search}


def timed(turn, *arguments):
    started = time.perf_counter()
    return turn(*arguments) | {"seconds": time.perf_counter() - started}


def with_auto(messages, script):
    conversation = new_conversation()
    for count, text in enumerate(messages, 1):
        yield {"auto": timed(our_turn, conversation, text, None)}
        script.learn(messages[:count])


def always_asking(messages, script, sdk):
    """The two sides take each turn one after the other, so that both meet the same load."""
    conversation = new_conversation()
    memory = {"context": ToolContext("model", stock_names()), "history": [], "lock": asyncio.Lock()}
    return [
        {
            "sdk": timed(sdk.turn, memory, text, script.run_ids[tuple(messages[:count])]),
            "model": timed(our_turn, conversation, text, configured_model()),
        }
        for count, text in enumerate(messages, 1)
    ]


def main():
    path, delay, every = Path(sys.argv[1]), float(sys.argv[2]), int(sys.argv[3])
    call_command("migrate", verbosity=0)
    add_vehicles(sample_vehicles(current_market()))
    ModelSettings.objects.create(day_tokens=10**12)
    scripts = read_scripts(path.read_text(encoding="utf-8"))
    conversations = [[turn["say"] for turn in one["turns"]] for one in scripts]
    script = Script()
    with ScriptedModel(script.answer) as server, ThreadPoolExecutor(AT_ONCE) as shoppers:
        settings.OPENAI_MODEL, settings.OPENAI_BASE_URL = "scripted", server.url
        sdk = SdkSide(server.url)
        # Each side loads its libraries before it is timed.
        first = conversations[0][:1]
        list(with_auto(first, script))
        always_asking(first, script, sdk)
        server.delay = delay
        results = [list(with_auto(messages, script)) for messages in conversations]
        results += shoppers.map(lambda messages: always_asking(messages, script, sdk), conversations[::every])
    print(*(json.dumps(turn) for turns in results for turn in turns), sep="\n")
