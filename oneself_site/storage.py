from typing import Any

from boto3.s3.transfer import TransferConfig
from botocore.config import Config
from storages.backends.s3 import S3Storage

from accounts import deadlines


class S3StorageWithTimeouts(S3Storage):
    """Gives up within seconds: by default, a store that is down holds each request for minutes."""

    def __init__(self, **options: Any) -> None:
        # Past this size a download waits on disk; the default keeps all of it in memory.
        super().__init__(max_memory_size=8 * 1024 * 1024, **options)
        # Otherwise a download that stalls is tried five times over.
        self.transfer_config = TransferConfig(num_download_attempts=1)
        config = Config(
            connect_timeout=3,
            read_timeout=deadlines.current.storage,
            retries={"total_max_attempts": 2},
            # By default boto3 sends uploads in chunks with a trailing checksum, which many S3 stores reject.
            request_checksum_calculation="when_required",
            response_checksum_validation="when_required",
        )
        self.client_config: Config = self.client_config.merge(config)
