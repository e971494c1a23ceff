"""Models on the Hugging Face Hub, through `huggingface_hub` and its cache."""

from pathlib import Path

from corevent.errors import CoreventError


class Repository:
    """The files of one commit of a repository."""

    def __init__(self, name: str, revision: str | None) -> None:
        if revision is not None and not (isinstance(revision, str) and revision):
            raise CoreventError(f"a revision is a branch, a tag or a commit's hash, not {revision!r}")
        self.name = name
        self.revision = revision
        self._commit: str | None = None
        self._offline = False

    def fetch(self, file: str) -> Path:
        """Return a file's place in the cache, downloading it if need be.

        The first file, which must lie at the top of the repository, fixes the commit: a push
        during the download cannot mix two models.
        """
        from huggingface_hub import errors, hf_hub_download

        if self._commit is None:
            self._offline = not self._answers(file)
        try:
            revision = self._commit or self.revision
            path = Path(hf_hub_download(self.name, file, revision=revision, local_files_only=self._offline))
        except errors.RevisionNotFoundError as error:
            raise CoreventError(
                f"the Hugging Face repository {self.name} has no revision {self.revision!r}. "
                "Give one of its branches, tags or commits."
            ) from error
        except (errors.RepositoryNotFoundError, errors.HFValidationError) as error:
            raise CoreventError(
                f"there is no model folder {self.name}, and no Hugging Face repository of that name is open "
                "to you. Check the spelling; for a private or gated repository, run: hf auth login"
            ) from error
        except errors.LocalEntryNotFoundError as error:
            raise CoreventError(
                f"there is no model folder {self.name}. As a Hugging Face repository, its {file} is not in "
                "the cache, and the Hub is out of reach. Check the spelling, the network and HF_HUB_OFFLINE."
            ) from error
        except errors.EntryNotFoundError as error:
            raise FileNotFoundError(file) from error
        except Exception as error:  # The classes of network errors differ between releases of the library.
            raise CoreventError(
                f"cannot download {file} of {self.name} from Hugging Face: {error}"
            ) from error
        self._commit = self._commit or path.parent.name
        return path

    def has(self, file: str) -> bool:
        """Say whether a file can be fetched."""
        try:
            self.fetch(file)
        except (CoreventError, FileNotFoundError):
            return False
        return True

    def _answers(self, file: str) -> bool:
        """Ask the Hub once. A download would retry aloud for half a minute, even over a mistyped folder."""
        from huggingface_hub import constants, errors, get_hf_file_metadata, hf_hub_url

        try:
            url = hf_hub_url(self.name, file, revision=self.revision)
            get_hf_file_metadata(url, timeout=constants.HF_HUB_ETAG_TIMEOUT)
        except Exception as error:
            return isinstance(error, errors.HfHubHTTPError)
        return True
