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

    def fetch(self, file: str) -> Path:
        """Return a file's place in the cache, downloading it if need be.

        The first file, which must lie at the top of the repository, fixes the commit: a push
        during the download cannot mix two models.
        """
        from huggingface_hub import errors, hf_hub_download

        try:
            path = Path(hf_hub_download(self.name, file, revision=self._commit or self.revision))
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
