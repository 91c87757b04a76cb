# Which operators depend on which. No official graph exists, and this one has
# not been validated: it only orders operators that are broken at the same time.
#
#   needs       operators whose trouble explains this one's
#   vital       while it is unavailable, every operator with pods suffers
#   bootstrap   the control plane cannot take over from the bootstrap host without it
#   workers     it cannot run without worker nodes
#   peripheral  it is degraded in green runs too, so it is blamed only by name
#   reports     the kinds of object whose trouble it reports as its own
#   namespaces  where its pods run, besides openshift-NAME and openshift-NAME-operator
#   hints       words by which another subject's message names it
#   outage      what a test says when it meets the operator's outage
etcd:
  bootstrap: true
  hints: ["etcdserver:"]
  outage: &lost-api
    words: ["etcdserver:", unable to handle the request, apiserver is shutting down]
    patterns: [':6443\b.*(?:refused|reset|timeout|EOF|connection lost|no route)']
kube-apiserver: {needs: [etcd], vital: true, bootstrap: true, outage: *lost-api}
kube-controller-manager: {needs: [kube-apiserver]}
kube-scheduler: {needs: [kube-apiserver]}
service-ca: {needs: [kube-apiserver]}
openshift-apiserver: {needs: [kube-apiserver, etcd, network, service-ca], namespaces: [openshift-apiserver, openshift-apiserver-operator]}
network:
  needs: [cloud-controller-manager]
  vital: true
  bootstrap: true
  namespaces: [openshift-ovn-kubernetes, openshift-sdn, openshift-multus, openshift-network-node-identity]
  hints: [NetworkPluginNotReady, No CNI configuration, cni plugin not initialized]
cloud-controller-manager: {needs: [cloud-credential], bootstrap: true, hints: [node.cloudprovider.kubernetes.io/uninitialized]}
machine-api: {needs: [cloud-credential, machine-approver], workers: true}
machine-config: {reports: [machineconfigpool]}
machine-approver: {namespaces: [openshift-cluster-machine-approver]}
control-plane-machine-set: {needs: [cloud-credential, machine-api, etcd]}
cluster-autoscaler: {needs: [machine-api]}
storage: {needs: [cloud-credential], workers: true, namespaces: [openshift-cluster-csi-drivers, openshift-cluster-storage-operator]}
dns:
  needs: [network]
  hints: ["172.30.0.10:53: read udp"]
  outage: {words: [could not resolve, no such host, failure in name resolution, server misbehaving]}
ingress: {needs: [machine-api, dns, cloud-credential], workers: true, namespaces: [openshift-ingress-canary], reports: [dnsrecord]}
authentication: {needs: [ingress, dns, openshift-apiserver, etcd], workers: true, namespaces: [openshift-oauth-apiserver]}
console: {needs: [authentication, ingress], workers: true}
image-registry: {needs: [machine-api, storage, cloud-credential], workers: true, hints: [image-registry.openshift-image-registry.svc]}
monitoring: {needs: [machine-api, storage, openshift-apiserver, ingress], workers: true}
kube-storage-version-migrator: {needs: [machine-api], workers: true}
csi-snapshot-controller: {needs: [machine-api], workers: true}
openshift-controller-manager:
  needs: [openshift-apiserver, kube-apiserver, service-ca, network]
  namespaces: [openshift-controller-manager, openshift-route-controller-manager]
operator-lifecycle-manager-packageserver:
  needs: [kube-apiserver, service-ca, network]
  namespaces: [openshift-operator-lifecycle-manager]
openshift-samples: {needs: [openshift-apiserver, kube-apiserver], peripheral: true, workers: true, namespaces: [openshift-cluster-samples-operator]}
node-tuning: {workers: true, namespaces: [openshift-cluster-node-tuning-operator]}
insights: {peripheral: true, workers: true}
marketplace: {peripheral: true}
