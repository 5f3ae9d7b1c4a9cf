"""Whether the Hugging Face Hub can be reached, and if not, why."""

import re


def unreachable(repository: str, dataset: bool = False) -> str:
    """Why the Hub cannot be asked about this model or data set, or "". One try: its client would retry for minutes."""
    from huggingface_hub import constants, dataset_info, get_hf_file_metadata, hf_hub_url
    from huggingface_hub.errors import HfHubHTTPError, HFValidationError

    try:
        if dataset:
            dataset_info(repository, timeout=constants.HF_HUB_ETAG_TIMEOUT)
        else:
            get_hf_file_metadata(hf_hub_url(repository, "config.json"), timeout=constants.HF_HUB_ETAG_TIMEOUT)
    except HFValidationError:
        return "this is not a valid name on the Hub"
    except HfHubHTTPError as error:
        if error.response.status_code >= 500:
            return _out_of_reach(f"it answers {error.response.status_code}")
    except Exception as error:  # The kinds are those of whichever HTTP library the Hub's client uses.
        return _out_of_reach(first_sentence(error))
    return ""


def _out_of_reach(cause: str) -> str:
    from huggingface_hub import constants

    hint = "HF_ENDPOINT names a mirror"
    if constants.HF_HUB_OFFLINE:
        cause = "HF_HUB_OFFLINE is set"
    elif "socks" in cause.lower():
        hint = f"for a SOCKS proxy, run: pip install socksio; {hint}"
    elif "certificate" in cause.lower():
        hint = f"SSL_CERT_FILE names your network's certificate, and {hint}"
    return f"the Hub is out of reach: {cause}; {hint}"


def first_sentence(error: Exception) -> str:
    """After its first sentence, a library's message gives advice to those who call that library themselves."""
    return re.split(r"\.\s|\n", str(error).strip())[0] or type(error).__name__
