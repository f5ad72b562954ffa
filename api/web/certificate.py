"""The self-signed certificate that lets a phone's browser hand over its camera."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from upcard.api.files import write_whole

LIFETIME = timedelta(days=800)  # iOS refuses more than 825 days
MARGIN = timedelta(days=2)  # for a phone whose clock is behind, and a night that outlasts the certificate


def ensure_certificate(path: Path, addresses: Sequence[str]) -> Path:
    """A key and certificate for these addresses.

    It is kept between runs, so that a restart brings no new warning. Chrome still warns again after a week.
    """
    if not _still_good(path, addresses):
        write_whole(path, _issue(addresses))
    return path


def _still_good(path: Path, addresses: Sequence[str]) -> bool:
    try:
        certificate = x509.load_pem_x509_certificate(path.read_bytes())
        names = certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    except (OSError, ValueError, x509.ExtensionNotFound):
        return False
    covered = {str(address) for address in names.get_values_for_type(x509.IPAddress)}
    return covered.issuperset(addresses) and certificate.not_valid_after_utc > datetime.now(UTC) + MARGIN


def _issue(addresses: Sequence[str]) -> bytes:
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "Upcard")])
    start = datetime.now(UTC) - MARGIN
    certificate = (
        x509.CertificateBuilder()
        .subject_name(name)
        .issuer_name(name)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(start)
        .not_valid_after(start + LIFETIME)
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip_address(a)) for a in addresses]), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return certificate.public_bytes(pem) + private
