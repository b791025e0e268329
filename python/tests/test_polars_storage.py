"""Hadoop settings become Polars' storage options. No client is started."""

import pytest

from bowstring.polars.locations import Location
from bowstring.polars.storage import StorageOptions, options_for

ABFS = "abfss://box@acct.dfs.core.windows.net/p"
ANONYMOUS = "org.apache.hadoop.fs.s3a.AnonymousAWSCredentialsProvider"


@pytest.mark.parametrize(
    ("uri", "settings", "expected"),
    [
        ("/data", {"fs.s3a.access.key": "k"}, {}),
        ("s3a://b/p", {"fs.s3a.endpoint": "s3.amazonaws.com"}, {}),
        (
            "s3a://b/p",
            {
                "fs.s3a.access.key": "general",
                "fs.s3a.bucket.b.access.key": "own",
                "fs.s3a.bucket.other.secret.key": "other",
                "fs.s3a.session.token": " t\n",
            },
            {"aws_access_key_id": "own", "aws_session_token": "t"},
        ),
        (
            "s3://b/p",
            {"fs.s3a.aws.credentials.provider": ANONYMOUS, "fs.s3a.access.key": "unused"},
            {"aws_skip_signature": "true"},
        ),
        (
            "s3a://b/p",
            {"fs.s3a.endpoint": "store.test"},
            {
                "aws_endpoint_url": "https://b.store.test",
                "aws_virtual_hosted_style_request": "true",
            },
        ),
        (
            "s3a://b/p",
            {
                "fs.s3a.endpoint": "store.test:9000",
                "fs.s3a.path.style.access": "true",
                "fs.s3a.connection.ssl.enabled": "false",
            },
            {"aws_endpoint_url": "http://store.test:9000", "aws_allow_http": "true"},
        ),
        (
            ABFS,
            {"fs.azure.account.key": "any", "fs.azure.account.key.acct.dfs.core.windows.net": "k"},
            {"azure_storage_account_key": "k"},
        ),
        (
            ABFS,
            {"fs.azure.account.auth.type": "SAS", "fs.azure.sas.fixed.token": "?sv=1&sig=s"},
            {"azure_storage_sas_token": "sv=1&sig=s"},
        ),
        (
            ABFS,
            {
                "fs.azure.account.auth.type": "OAuth",
                "fs.azure.account.oauth2.client.id": "i",
                "fs.azure.account.oauth2.client.secret": "s",
                "fs.azure.account.oauth2.client.endpoint": "https://login.test/t/oauth2/token",
            },
            {
                "azure_storage_client_id": "i",
                "azure_storage_client_secret": "s",
                "azure_storage_authority_host": "https://login.test",
                "azure_storage_tenant_id": "t",
            },
        ),
        (
            "gs://b/p",
            {"google.cloud.auth.service.account.json.keyfile": "/key.json"},
            {"google_service_account": "/key.json"},
        ),
        (
            "gs://b/p",
            {"fs.gs.auth.type": "UNAUTHENTICATED", "fs.gs.storage.root.url": "https://gcs.test/"},
            {"google_skip_signature": "true", "google_base_url": "https://gcs.test"},
        ),
    ],
)
def test_mapping(uri, settings, expected):
    assert options_for(Location.parse(uri), settings.get) == expected


@pytest.mark.parametrize(
    ("uri", "message"),
    [
        ("", "empty"),
        ("hdfs://user:hunter2@host/p", "cannot reach 'hdfs'"),
        ("s3a://key:hunter2@bucket/p", "s3a://bucket/path"),
        ("s3a://key:hunter2/x@bucket/p", "s3a://bucket/path"),
        ("s3a://bucket/", "s3a://bucket/path"),
        ("abfss://box/p", "container@account"),
        ("file://host/p", "file:///path"),
    ],
)
def test_bad_uri_is_refused_without_repeating_it(uri, message):
    with pytest.raises(ValueError, match=message) as raised:
        Location.parse(uri)
    assert "hunter2" not in str(raised.value)


def test_secrets_stay_out_of_reprs_and_errors():
    options = StorageOptions(aws_region="eu-west-1", azure_storage_sas_token="sv=1&sig=a/b")
    assert f"{options}" == "{'aws_region': 'eu-west-1', 'azure_storage_sas_token': '***'}"
    with pytest.raises(OSError, match=r"^GET /p\?sv=1&sig=\*\*\* failed$"):  # noqa: SIM117
        with options.redacting_errors():
            raise RuntimeError("GET /p?sv=1&sig=a%2Fb failed")


def test_polars_searches_for_credentials_only_if_spark_has_none():
    assert StorageOptions(aws_region="r").as_arguments()["credential_provider"] == "auto"
    assert StorageOptions(aws_skip_signature="true").as_arguments()["credential_provider"] is None
