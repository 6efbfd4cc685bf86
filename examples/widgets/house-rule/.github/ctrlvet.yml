house:
  - id: no-node-ports
    each: object
    when: object.kind == "Service" && has(object.spec.type)
    require: object.spec.type != "NodePort"
    message: Traffic comes in through the gateway, never through a node's port.
    severity: error
    url: https://wiki.example.com/gateway
