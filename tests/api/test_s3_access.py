"""Vended credentials and remote signing, with MinIO as the judge of what they allow."""

import base64
import hashlib
import re
import uuid

import pyarrow as pa
import pytest
from botocore.exceptions import ClientError

from support.aws_mock import AwsMock, s3_error
from support.client import Client, error, ok
from support.minio import REGION, ROLE

pytestmark = pytest.mark.databases("sqlite")

ROWS = pa.table({"id": [1, 2, 3]})
VEND = {"X-Iceberg-Access-Delegation": "vended-credentials"}
STS = ["--sts-role-arn", ROLE]
OTHER = "w/orders2/file"


@pytest.fixture
def start(start_s3_server, minio, bucket):
    """Starts a server with sales.orders in w/orders, beside an object that is not its own."""

    def start_with(*flags):
        server = start_s3_server(*flags)
        ok(server.client().create_table("sales.orders", location=f"s3://{bucket}/w/orders"))
        minio.s3.put_object(Bucket=bucket, Key=OTHER, Body=b"secret")
        return server

    return start_with


def client_for(minio, answer):
    (credential,) = answer["storage-credentials"]
    names = ["s3.access-key-id", "s3.secret-access-key", "s3.session-token"]
    return minio.client(*(credential["config"][name] for name in names))


def assert_confined(s3, bucket, folder):
    s3.put_object(Bucket=bucket, Key=f"{folder}/file", Body=b"mine")
    assert s3.get_object(Bucket=bucket, Key=f"{folder}/file")["Body"].read() == b"mine"
    assert s3.list_objects_v2(Bucket=bucket, Prefix=f"{folder}/")["KeyCount"]
    s3.delete_object(Bucket=bucket, Key=f"{folder}/file")
    for call in [s3.get_object, s3.put_object, s3.delete_object]:
        with pytest.raises(ClientError, match="AccessDenied"):
            call(Bucket=bucket, Key=OTHER)
    for prefix in ["", "w/", folder]:
        with pytest.raises(ClientError, match="AccessDenied"):
            s3.list_objects_v2(Bucket=bucket, Prefix=prefix)


def credentials(api, name="sales.orders"):
    return api.get(f"{api.table_path(name)}/credentials")


def sign(api, method, uri, name="sales.orders", staged_at=None, **fields):
    body = {"method": method, "uri": uri, "region": REGION, "headers": {}, **fields}
    return api.post(f"{api.table_path(name)}/sign", body, params={"staged-location": staged_at})


def send(signed, method, data=None, headers=None):
    added = {name: value for name, (value,) in signed["headers"].items()}
    return Client(signed["uri"]).request(method, "", data=data, headers=added | (headers or {}))


@pytest.mark.databases("sqlite", "postgres")
def test_pyiceberg_needs_no_keys_of_its_own(start):
    catalog = start(*STS).pyiceberg()
    with catalog.create_table_transaction("sales.returns", ROWS.schema) as staged:
        staged.append(ROWS)
    assert catalog.load_table("sales.returns").scan().to_arrow() == ROWS


def test_credentials_reach_only_their_table(start, minio, bucket):
    api = start(*STS).client()
    assert "s3.secret-access-key" not in api.load("sales.orders").text
    for answer in [api.load("sales.orders", headers=VEND), credentials(api)]:
        assert_confined(client_for(minio, ok(answer)), bucket, "w/orders")


def test_access_follows_the_callers_privilege(start, minio, bucket, tmp_path):
    server = start(*STS)
    token = uuid.uuid4().hex
    (tmp_path / "token").write_text(token)
    server.restart("--admin-token-file", tmp_path / "token")
    admin = server.client(token)
    service = ok(admin.post("/management/v1/principals", {"name": "reader"}))
    form = {
        "grant_type": "client_credentials",
        "client_id": service["clientId"],
        "client_secret": service["clientSecret"],
    }
    reader = server.client(ok(server.client().post("/v1/oauth/tokens", data=form))["access_token"])
    uri = f"{minio.url}/{bucket}/w/orders/file"
    error(credentials(reader), 404)
    error(sign(reader, "GET", uri), 404)

    grant = {"principal": "reader", "privilege": "read", "namespace": ["sales"]}
    ok(admin.post(f"{admin.management}/grants", grant))
    minio.s3.put_object(Bucket=bucket, Key="w/orders/file", Body=b"rows")
    assert send(ok(sign(reader, "GET", uri)), "GET").text == "rows"
    error(sign(reader, "PUT", uri), 403)
    error(sign(reader, "GET", uri, "sales.new", staged_at=f"s3://{bucket}/w/free"), 404)
    s3 = client_for(minio, ok(credentials(reader)))
    assert s3.get_object(Bucket=bucket, Key="w/orders/file")["Body"].read() == b"rows"
    for call in [s3.put_object, s3.delete_object]:
        with pytest.raises(ClientError, match="AccessDenied"):
            call(Bucket=bucket, Key="w/orders/file")


def test_one_credential_covers_every_location(start, minio, bucket):
    api = start(*STS).client()
    ok(api.set_properties("sales.orders", {"write.data.path": f"s3://{bucket}/w/data"}))
    for folder in ["w/orders", "w/data"]:
        assert_confined(client_for(minio, ok(credentials(api))), bucket, folder)


@pytest.mark.parametrize("name", ["*", "orders?", "${aws:username}", '","*', "é表😀"])
def test_no_name_widens_credentials(start, minio, bucket, name):
    api = start(*STS).client()
    location = ok(api.create_table(["sales", name]))["metadata"]["location"]
    s3 = client_for(minio, ok(credentials(api, ["sales", name])))
    assert_confined(s3, bucket, location.removeprefix(f"s3://{bucket}/"))


@pytest.mark.parametrize("folder", ['w/","Resource":"x', "w/é表😀 $a"])
def test_odd_locations_are_confined(start, minio, bucket, folder):
    api = start(*STS).client()
    ok(api.create_table("sales.odd", location=f"s3://{bucket}/{folder}"))
    assert_confined(client_for(minio, ok(credentials(api, "sales.odd"))), bucket, folder)


@pytest.mark.parametrize("folder", ["*", "orders?", "${aws:username}"])
def test_a_location_that_reads_as_a_pattern_gets_no_credentials(start, bucket, folder):
    api = start(*STS).client()
    ok(api.create_table("sales.odd", location=f"s3://{bucket}/w/{folder}"))
    assert "cannot be confined" in error(credentials(api, "sales.odd"), 422)
    assert "s3.secret-access-key" not in ok(api.load("sales.odd", headers=VEND))["config"]


def test_a_policy_that_sts_finds_too_long_gets_no_credentials(start):
    with AwsMock(lambda _: s3_error(400, "PackedPolicyTooLarge")) as sts:
        api = start(*STS, "--sts-endpoint", sts.url).client()
        assert "too long" in error(credentials(api, "sales.orders"), 422)
        assert "s3.secret-access-key" not in ok(api.load("sales.orders", headers=VEND))["config"]


def test_a_staged_table_gets_no_credentials_for_the_files_of_another(start, bucket):
    api = start(*STS).client()
    api.session.headers.update(VEND)
    for folder in ["w", "w/orders", "w/orders/data"]:
        staged = api.create_table(
            "sales.new", stage_create=True, location=f"s3://{bucket}/{folder}"
        )
        assert staged.status_code in (400, 409), staged.text


def test_a_staged_table_gets_no_credentials_where_others_may_appear(start, bucket):
    api = start(*STS).client()
    api.session.headers.update(VEND)
    for folder, vended in [("w/sales", False), (f"w/sales/new-{uuid.uuid4().hex}", True)]:
        staged = api.create_table(
            "sales.new", stage_create=True, location=f"s3://{bucket}/{folder}"
        )
        assert ("storage-credentials" in ok(staged)) == vended


def test_a_staged_table_is_signed_for_while_its_location_is_free(start, minio, bucket):
    api = start().client()

    def sign_in(folder):
        uri = f"{minio.url}/{bucket}/{folder}/file"
        return sign(api, "PUT", uri, "sales.new", staged_at=f"s3://{bucket}/{folder}")

    ok(sign_in("w/free"))
    ok(api.create_table("sales.rival", location=f"s3://{bucket}/w/free/rival"))
    ok(api.drop("sales.orders"))
    for folder in ["w/free", "w/orders", "w", "w/.lifeboat", "outside"]:
        error(sign_in(folder), 404, "NoSuchTableException")


def test_a_conditional_load_brings_new_credentials(start, minio, s3_proxy):
    def age(request):
        status, body = request.forward(minio.url)
        return status, re.sub(rb"<Expiration>\d+", b"<Expiration>2000", body)

    working, s3_proxy.answer = s3_proxy.answer, age
    api = start(*STS, "--sts-endpoint", s3_proxy.url).client()
    old = api.load("sales.orders", headers=VEND)
    s3_proxy.answer = working
    new = api.load("sales.orders", headers=VEND | {"If-None-Match": old.headers["ETag"]})
    assert ok(new, 200)["storage-credentials"] != ok(old)["storage-credentials"]
    ok(api.load("sales.orders", headers=VEND | {"If-None-Match": new.headers["ETag"]}), 304)
    assert len(s3_proxy.requests) == 2


def test_pyiceberg_signs_remotely(start, monkeypatch):
    monkeypatch.setattr("s3fs.S3FileSystem.cachable", False)  # As docs/storage.md says.
    settings = {
        "header.X-Iceberg-Access-Delegation": "remote-signing",
        "py-io-impl": "pyiceberg.io.fsspec.FsspecFileIO",
    }
    catalog = start().pyiceberg(**settings)
    with catalog.create_table_transaction("sales.returns", ROWS.schema) as staged:
        staged.append(ROWS)
    table = catalog.load_table("sales.returns")
    table.append(ROWS)
    assert table.scan().to_arrow() == pa.concat_tables([ROWS, ROWS])

    in_parts = table.io.new_output(f"{table.location()}/a b+é=%")
    with in_parts.create() as stream:
        stream.blocksize = 5 << 20
        stream.write(bytes(6 << 20))
    assert len(in_parts) == 6 << 20


def test_signing_stops_at_the_table(start, minio, bucket):
    api = start().client()
    for target in [OTHER, "w/orders/%2e%2e/orders2/file", "w/orders/file?acl"]:
        error(sign(api, "GET", f"{minio.url}/{bucket}/{target}"), 403)


def test_a_signed_upload_cannot_become_a_copy(start, minio, bucket):
    signed = ok(sign(start().client(), "PUT", f"{minio.url}/{bucket}/w/orders/file"))
    assert send(signed, "PUT", "mine").ok
    assert not send(signed, "PUT", headers={"x-amz-copy-source": f"{bucket}/{OTHER}"}).ok
    assert minio.s3.get_object(Bucket=bucket, Key="w/orders/file")["Body"].read() == b"mine"


def test_a_signed_bulk_delete_cannot_be_given_other_keys(start, minio, bucket):
    server = start()
    api = server.client()
    uri = f"{minio.url}/{bucket}?delete"
    template = "<Delete><Object><Key>{}</Key></Object></Delete>"
    assert "STS role" in error(sign(api, "POST", uri, body=template.format("w/orders/file")), 403)

    server.restart(*STS)
    minio.s3.put_object(Bucket=bucket, Key="w/orders/file")
    signed = ok(sign(api, "POST", uri, body=template.format("w/orders/file")))
    for key in [OTHER, "w/orders/file"]:
        body = template.format(key).encode()
        send(signed, "POST", body, {"Content-MD5": base64.b64encode(hashlib.md5(body).digest())})
    assert OTHER in minio.keys(bucket)
    assert "w/orders/file" not in minio.keys(bucket)


@pytest.mark.databases("sqlite", "postgres")
def test_a_deleted_table_gets_neither(start, minio, bucket):
    api = start(*STS).client()
    uri = f"{minio.url}/{bucket}/w/orders/file"
    ok(credentials(api))
    ok(api.drop("sales.orders"))
    error(credentials(api), 404, "NoSuchTableException")
    error(sign(api, "GET", uri), 404, "NoSuchTableException")
    assert "s3." not in api.deleted("sales.orders", headers=VEND).text

    ok(api.undrop("sales.orders"))
    ok(credentials(api))
    ok(sign(api, "GET", uri))
