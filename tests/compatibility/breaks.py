"""What a program written against an old interface would trip over in a new one. Additions are never among it."""

WORDS = {"title", "description", "examples", "deprecated"}
STRUCTURE = {"type", "enum", "const", "anyOf", "properties", "required", "items", "additionalProperties", "default"}
UPPER_BOUNDS = {"maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties"}
LOWER_BOUNDS = {"minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties"}


def tool_breaks(old_tools, new_tools):
    for name, old in old_tools.items():
        if (new := new_tools.get(name)) is None:
            yield f"{name}: is gone"
            continue
        if new["needs"] != old["needs"]:
            yield f"{name}: needs {new['needs']}, not {old['needs']}"
        yield from schema_breaks(old["inputSchema"], new["inputSchema"], f"{name} input", is_input=True)
        yield from schema_breaks(old["outputSchema"], new["outputSchema"], f"{name} output", is_input=False)


def openapi_breaks(old_document, new_document):
    old_schemas, new_schemas = (each["components"]["schemas"] for each in (old_document, new_document))
    for name, old in old_schemas.items():
        yield from schema_breaks(old, new_schemas.get(name, {}), name, is_input=False)
    for path, methods in old_document["paths"].items():
        for method, old in methods.items():
            where = f"{method.upper()} {path}"
            if (new := new_document["paths"].get(path, {}).get(method)) is None:
                yield f"{where}: is gone"
                continue
            if new["operationId"] != old["operationId"]:
                yield f"{where}: has another operationId"
            credentials = new.get("security", new_document["security"])
            if any(each not in credentials for each in old.get("security", old_document["security"])):
                yield f"{where}: takes fewer kinds of credential"
            yield from schema_breaks(_request(old), _request(new), f"{where} request", is_input=True)
            yield from schema_breaks(_result(old), _result(new), f"{where} result", is_input=False)


def _request(entry):
    """Parameters and bodies as one schema."""
    parts = {f"{each['name']} in {each['in']}": each["schema"] for each in entry["parameters"]}
    required = [f"{each['name']} in {each['in']}" for each in entry["parameters"] if each["required"]]
    body = entry.get("requestBody", {})
    parts |= {media_type: content["schema"] for media_type, content in body.get("content", {}).items()}
    return {"type": "object", "properties": parts, "required": required + ["a body"] * body.get("required", False)}


def _result(entry):
    return entry["responses"]["200"]["content"]["application/json"]["schema"]


def schema_breaks(old, new, where, *, is_input):
    """An input must take all that it took. An output must keep each field, and give only values that it gave."""
    senders, takers = (_forms(old), _forms(new)) if is_input else (_forms(new), _forms(old))
    for sent in senders:
        pairs = [(sent, taker) if is_input else (taker, sent) for taker in takers if _takes_type(taker, sent)]
        found = [list(_form_breaks(*pair, where, is_input=is_input)) for pair in pairs]
        yield from min(found, key=len, default=[f"{where}: has another type"])


def _forms(schema):
    """One schema for each type that this one allows."""
    schema = {} if schema is True else schema
    if "anyOf" in schema:
        shared = {key: value for key, value in schema.items() if key != "anyOf"}
        return [form for option in schema["anyOf"] for form in _forms(shared | option)]
    if "const" in schema:
        schema = schema | {"enum": [schema["const"]]}
    types = schema.get("type")
    return [schema | {"type": each} for each in (types if isinstance(types, list) else [types])]


def _takes_type(taker, sent):
    return taker["type"] in (None, sent["type"]) or (taker["type"], sent["type"]) == ("number", "integer")


def _form_breaks(old, new, where, *, is_input):
    sent, taker = (old, new) if is_input else (new, old)
    if "enum" in taker and not all(value in taker["enum"] for value in sent.get("enum", [object()])):
        yield f"{where}: has other values"
    if is_input and "default" in old and new.get("default") != old["default"]:
        yield f"{where}: has another default"
    for key in taker.keys() - WORDS - STRUCTURE:
        if key not in sent or _is_stricter(key, taker[key], sent[key]):
            yield f"{where}: has another {key}"
    for name in set(taker.get("required", ())) - set(sent.get("required", ())):
        yield f"{where}.{name}: is {'now required' if is_input else 'no longer always there'}"
    yield from _member_breaks(old, new, where, is_input=is_input)


def _member_breaks(old, new, where, *, is_input):
    for name, field in old.get("properties", {}).items():
        if name in new.get("properties", {}):
            yield from schema_breaks(field, new["properties"][name], f"{where}.{name}", is_input=is_input)
        else:
            yield f"{where}.{name}: is gone"
    for key in ("items", "additionalProperties"):
        if old.get(key) and new.get(key) is False:
            yield f"{where}: has no {key}"
        elif old.get(key):
            yield from schema_breaks(old[key], new.get(key, {}), f"{where}[]", is_input=is_input)


def _is_stricter(key, bound, other):
    return bound < other if key in UPPER_BOUNDS else bound > other if key in LOWER_BOUNDS else bound != other


def losses(old, new, where="answer"):
    """Where a new answer lacks or alters something that an old one said."""
    if isinstance(old, dict) and isinstance(new, dict):
        for name, value in old.items():
            yield from losses(value, new[name], f"{where}.{name}") if name in new else [f"{where}.{name}: is gone"]
    elif isinstance(old, list) and isinstance(new, list):
        if len(old) != len(new):
            yield f"{where}: has {len(new)} items, not {len(old)}"
        for item in old:
            yield from min((list(losses(item, other, f"{where}[]")) for other in new), key=len, default=[])
    elif old != new:
        yield f"{where}: is {new!r}, not {old!r}"
