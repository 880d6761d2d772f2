"""Why a model could not be fetched, in words that name the cause and the cure."""

from bpe_ui.server.download import FILE

UPLOAD_IT = f"get its {FILE} in another way and upload it."
BLOCKED = (401, 403, 407, 451, 511)  # what filters, proxies and sign-in pages answer with


class NotTheHubError(Exception):
    """Something answered as if all were well, but without the hub's own headers."""


class WrongFileError(Exception):
    """What arrived is no tokenizer."""


def explain(name: str, error: BaseException) -> str:
    from huggingface_hub import errors
    from huggingface_hub.utils import httpx  # type: ignore[attr-defined]

    # When the library gives up, it wraps the real reason.
    if isinstance(error, errors.LocalEntryNotFoundError) and error.__cause__:
        error = error.__cause__

    match error:
        case errors.GatedRepoError():
            return (
                f"{name} is gated. "
                f"Accept its terms on the hub, download its {FILE}, and upload that."
            )
        case errors.RemoteEntryNotFoundError():
            return (
                f"{name} has no {FILE}. Choose a model that has one, or download its other"
                " tokenizer files and upload those."
            )
        case errors.RepositoryNotFoundError() | errors.HFValidationError():
            return _no_such_model(name)
        case errors.HfHubHTTPError(response=response):
            is_from_hub = any(f"X-Error-{part}" in response.headers for part in ("Code", "Message"))
            return _explain_status(name, response.status_code, is_from_hub)
        case NotTheHubError() | errors.FileMetadataError() | httpx.ProxyError():
            return _blocked(name)
        case httpx.ConnectError() if "CERTIFICATE_VERIFY_FAILED" in str(error):
            return (
                f"{name} could not be fetched: this computer does not trust the hub's certificate. "
                f"A network filter can cause this. Ask the network's owner, or {UPLOAD_IT}"
            )
        case TimeoutError() | httpx.ReadTimeout() | httpx.ReadError() | httpx.RemoteProtocolError():
            return (
                f"The download of {name} stopped: the hub was reached, but no more data came. "
                f"Try again in a minute, or {UPLOAD_IT}"
            )
        case WrongFileError() | httpx.DecodingError():
            return _wrong_file(name)
        case OSError() if "Consistency check failed" in str(error):  # not the announced size
            return _wrong_file(name)
        case OSError(strerror=str(reason)):
            return f"{name} could not be stored: {reason}. Check the folder that HF_HOME names."
    return (
        f"{name} could not be fetched: there is no connection to the hub. Connect and try again, "
        f"or upload its {FILE}. To prepare for a room with no network, run bpe-lab --prefetch."
    )


def _explain_status(name: str, status: int, is_from_hub: bool) -> str:
    if status in BLOCKED and not is_from_hub:
        return _blocked(name)
    if status in (401, 404):
        return _no_such_model(name)
    if status in BLOCKED:
        return f"The hub does not give out {name} (error {status}). Choose another model."
    return f"The hub answered with error {status} for {name}. Try again in a while."


def _no_such_model(name: str) -> str:
    return f"The hub has no public model named {name}. Check the spelling."


def _blocked(name: str) -> str:
    return (
        f"{name} could not be fetched: a filter or a sign-in page on this network seems to block "
        f"the hub. Sign in to the network, ask its owner to allow the hub, or {UPLOAD_IT}"
    )


def _wrong_file(name: str) -> str:
    return (
        f"The file that arrived for {name} is not a tokenizer, so it was not kept. "
        f"A network filter may have replaced it. Try again in a minute, or {UPLOAD_IT}"
    )
