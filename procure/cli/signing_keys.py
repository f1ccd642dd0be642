"""keys create, certificate and trust."""

from pathlib import Path
from typing import Annotated

import typer

from procure.cli import options
from procure.cli.output import say, show, show_json
from procure.contract.errors import InputError

app = typer.Typer()


@app.command(epilog='Example: procure keys create --name "Procurement Office" --organisation "Example Agency"')
def create(
    name: Annotated[str, typer.Option(metavar="TEXT", help="Who signs, as readers of a report will see it.")],
    organisation: Annotated[
        str | None, typer.Option("--organisation", "--organization", metavar="TEXT", help="Whom they sign for.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Make a key for signing reports. A key that is already there is never replaced."""
    from procure.signing import keys

    signer = keys.create_signer(name, organisation)
    in_keyring = keys.password_is_in_keyring()
    if as_json:
        show_json(
            {
                "format": "procure.key/1",
                "name": signer.name,
                "fingerprint": signer.fingerprint,
                "valid_until": signer.certificate.not_valid_after_utc.isoformat(),
                "key": str(keys.key_file()),
                "certificate": str(keys.certificate_file()),
                "password_in": "keyring" if in_keyring else keys.PASSWORD_VARIABLE,
            }
        )
        return
    say(
        f"Made a signing key for {signer.name}, valid until {signer.certificate.not_valid_after_utc:%Y-%m-%d}.",
        f"Key: {keys.key_file()}",
        "Its password is in the keyring."
        if in_keyring
        else f"This machine has no keyring, so its password is {keys.PASSWORD_VARIABLE}. Set that whenever you sign.",
        f"Certificate: {keys.certificate_file()}",
        f"Fingerprint: {signer.fingerprint}",
        "Give the certificate to whoever checks your reports, and confirm its fingerprint by another route.",
        f'To trust it here too: procure keys trust "{keys.certificate_file()}"',
    )


@app.command(epilog="Example: procure keys certificate -o signer.pem")
def certificate(
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write it here instead of printing it.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Print the public certificate of your signing key, for those who check your reports."""
    from procure.files.writing import write_file
    from procure.signing.certificates import fingerprint_of, name_of, pem
    from procure.signing.keys import key_file, stored_certificate

    found = stored_certificate()
    if output:
        if output.resolve() == key_file().resolve():
            raise InputError("is the signing key itself", file=output, advice="Write the certificate elsewhere.")
        write_file(output, pem(found))
    name, fingerprint = name_of(found), fingerprint_of(found)
    if as_json:
        show_json({"format": "procure.certificate/1", "name": name, "fingerprint": fingerprint, "pem": pem(found)})
    elif output:
        say(f"Wrote the certificate of {name} to {output}.", f"Fingerprint: {fingerprint}")
    else:
        say(*pem(found).splitlines())


@app.command(epilog="Example: procure keys trust signer.pem")
def trust(
    file: Annotated[
        Path | None, typer.Argument(metavar="[CERTIFICATE]", help="A signer's or an authority's, as PEM or DER.")
    ] = None,
    timestamps_only: Annotated[
        bool, typer.Option("--timestamps-only", help="Let it vouch for the time, but for no signer.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Trust a certificate whenever reports are verified. With no argument, list the trusted ones."""
    from procure.reports.terminal import table
    from procure.signing.trust import add_trusted, list_trusted

    if timestamps_only and not file:
        raise InputError("--timestamps-only needs a certificate", advice="Name its file.")
    entries = add_trusted(file, timestamps_only=timestamps_only) if file else list_trusted()
    if as_json:
        show_json({"format": "procure.trust/1", "certificates": [entry.model_dump(mode="json") for entry in entries]})
    elif file:
        for entry in entries:
            say(
                f"{entry.name} is now trusted for {entry.scope}.",
                f"Fingerprint: {entry.fingerprint}",
                f"To undo this, delete {entry.file}",
            )
    elif entries:
        rows = [[entry.name, entry.scope, f"{entry.valid_until:%Y-%m-%d}", entry.fingerprint] for entry in entries]
        show([table(["Name", "Trusted for", "Valid until", "Fingerprint"], rows)])
    else:
        say("No certificate is trusted yet. Add one with `procure keys trust CERTIFICATE`.")
