/** What the codes of Node, OpenSSL and undici mean, and what a user can do about each. */
export interface NetworkErrorInfo {
  code: RegExp
  cause: string
  /** A retry may succeed. */
  isTransient?: true
}

const TRUST_ADVICE = 'name a PEM file that holds it in NODE_EXTRA_CA_CERTS'

/** The first match applies. */
export const NETWORK_ERRORS: NetworkErrorInfo[] = [
  { code: /^ECONNREFUSED$/, cause: 'The connection was refused', isTransient: true },
  { code: /^(?:ECONNRESET|EPIPE)$/, cause: 'The connection was reset', isTransient: true },
  {
    code: /^(?:ETIMEDOUT|UND_ERR_CONNECT_TIMEOUT)$/,
    cause: 'The host does not answer; check its port and any firewall, or raise fetch.timeoutMs',
    isTransient: true,
  },
  {
    code: /^E(?:HOSTUNREACH|NETUNREACH|ADDRNOTAVAIL)$/,
    cause: 'This machine has no route to the host; check its network, or set fetch.proxy',
    isTransient: true,
  },
  { code: /^ENOTFOUND$/, cause: 'The host name is not known' },
  { code: /^EAI_AGAIN$/, cause: "This machine's DNS server does not answer", isTransient: true },
  {
    code: /^UND_ERR_SOCKET$/,
    cause: 'The connection closed before the response was complete',
    isTransient: true,
  },
  { code: /^UND_ERR_HEADERS_OVERFLOW$/, cause: "The response's headers are over the limit of 256 KB" },
  { code: /^UND_ERR_PRX_CONN$/, cause: 'The proxy closed the connection', isTransient: true },
  {
    code: /^UNABLE_TO_(?:VERIFY_LEAF_SIGNATURE|GET_ISSUER_CERT(?:_LOCALLY)?)$/,
    cause: `The site does not send its intermediate certificate, or its authority is unknown. Get the issuer's certificate, and ${TRUST_ADVICE}`,
  },
  {
    code: /SELF_SIGNED_CERT/,
    cause: `The site's certificate is self-signed, or from a private authority. If you trust that certificate, ${TRUST_ADVICE}`,
  },
  {
    code: /^CERT_(?:HAS_EXPIRED|NOT_YET_VALID)$/,
    cause:
      "The site's certificate has expired or is not yet valid. If this machine's clock is right, only the site can mend that",
  },
  {
    code: /^(?:ERR_TLS_CERT_ALTNAME_INVALID|UND_ERR_PRX_TLS)$/,
    cause: "The site's certificate is for another host name; use that name in the URL",
  },
  {
    code: /^ERR_SSL_(?:WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG)$/,
    cause: 'The server does not speak https on this port; try http://, or another port',
  },
  {
    code: /^ERR_SSL_.*(?:UNSUPPORTED_PROTOCOL|PROTOCOL_VERSION|TOO_SMALL|WRONG_SIGNATURE_TYPE|LEGACY_SIGALG)/,
    cause:
      'The site offers only outdated encryption, such as TLS before 1.2; it has to be updated, or asked over http://',
  },
  {
    code: /^ERR_SSL_.*(?:HANDSHAKE_FAILURE|CERTIFICATE_REQUIRED|UNRECOGNIZED_NAME)/,
    cause:
      'The site refused the TLS handshake: it does not serve this host name, has only outdated ciphers, or wants a client certificate',
  },
  { code: /^ERR_SSL_/, cause: 'The encrypted connection broke down', isTransient: true },
  { code: /CERT|SIGNATURE|^INVALID_(?:CA|PURPOSE)$/, cause: "The site's certificate is not valid" },
]
