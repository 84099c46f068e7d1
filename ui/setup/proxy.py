"""QGIS's proxy, for pip. pip finds the system's own proxy by itself."""

from urllib.parse import quote, urlsplit

from qgis.core import QgsNetworkAccessManager
from qgis.PyQt.QtNetwork import QNetworkProxy


def variables() -> dict[str, str]:
    """Variables rather than a flag, which would show the password in every list of processes."""
    network = QgsNetworkAccessManager.instance()
    proxy = network.fallbackProxy()
    if proxy.type() not in (QNetworkProxy.ProxyType.HttpProxy, QNetworkProxy.ProxyType.HttpCachingProxy):
        return {}
    login = f"{quote(proxy.user(), safe='')}:{quote(proxy.password(), safe='')}@" if proxy.user() else ""
    address = f"http://{login}{proxy.hostName()}:{proxy.port()}"
    direct = (urlsplit(url).hostname or url for url in network.noProxyList())
    return {"HTTP_PROXY": address, "HTTPS_PROXY": address, "NO_PROXY": ",".join(direct)}
