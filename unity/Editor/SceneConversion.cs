using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using UnityEditor;
using UnityEngine;
using UnityEngine.SceneManagement;
using UnityCollider = UnityEngine.Collider;
using UnityJoint = UnityEngine.Joint;

namespace Talus.Unity.Editor
{
    /// <summary>Replaces Unity's rigidbodies, colliders, joints and character controllers with ours.</summary>
    public sealed class SceneConversion
    {
        private const string Menu = "Tools/Talus/Convert Scene";

        private readonly List<Component> replaced = new List<Component>();
        private readonly HashSet<int> lostLayers = new HashSet<int>();
        private readonly ColliderConversion colliders = new ColliderConversion();

        private SceneConversion()
        {
        }

        /// <summary>
        /// Converts all that is under some roots, as one step to undo, and returns how many components that was.
        /// </summary>
        public static int Convert(IEnumerable<GameObject> roots)
        {
            Undo.IncrementCurrentGroup();
            Undo.SetCurrentGroupName("Convert to Talus");
            var group = Undo.GetCurrentGroup();
            // What is left of an earlier conversion is not converted again.
            var all = roots.SelectMany(root => root.GetComponentsInChildren<Component>(true))
                .Where(component => component != null).Distinct().ToArray();
            var bodies = all.OfType<Rigidbody>().Where(body => !body.TryGetComponent(out TalusBody _)).ToArray();
            var shapes = all.OfType<UnityCollider>().Where(shape => !shape.TryGetComponent(out TalusCollider _)
                && !shape.TryGetComponent(out TalusCharacter _)).ToArray();
            var joints = all.OfType<UnityJoint>().Where(joint => !joint.TryGetComponent(out TalusJoint _)).ToArray();

            var conversion = new SceneConversion();
            foreach (var body in bodies) conversion.Convert(body);
            foreach (var shape in shapes) conversion.Convert(shape);
            conversion.replaced.AddRange(joints.Where(JointConversion.Convert));
            // Joints go before the rigidbodies that they require.
            foreach (var old in Enumerable.Reverse(conversion.replaced)) Retire(old);
            Undo.CollapseUndoOperations(group);
            if (conversion.lostLayers.Count > 0)
            {
                var names = string.Join(", ", conversion.lostLayers.Select(LayerMask.LayerToName));
                Debug.LogWarning($"Talus has no presets for the layers {names}, so they collide with everything. "
                    + "To keep the layer matrix: undo, choose Import Unity Layers in "
                    + "Tools > Talus > Channels and Presets, and convert again.");
            }
            return conversion.replaced.Count;
        }

        internal static void Warn(Component component, string message) =>
            Debug.LogWarning($"{component.GetType().Name} on \"{component.name}\": {message}.", component.gameObject);

        private static void Retire(Component old)
        {
            bool Requires(Component other) =>
                other != null && other.GetType().GetCustomAttributes<RequireComponent>(true)
                .SelectMany(needs => new[] { needs.m_Type0, needs.m_Type1, needs.m_Type2 })
                .Any(type => type != null && type.IsInstanceOfType(old));
            var user = old.GetComponents<Component>().FirstOrDefault(Requires);
            if (user == null)
            {
                Undo.DestroyObjectImmediate(old);
                return;
            }
            Undo.RecordObject(old, "Convert to Talus");
            if (old is Rigidbody body) body.isKinematic = true;
            if (old is UnityCollider shape) shape.enabled = false;
            PrefabUtility.RecordPrefabInstancePropertyModifications(old);
            Warn(old, $"{user.GetType().Name} requires it, so it stays, switched off");
        }

        [MenuItem(Menu)]
        private static void ConvertScene() =>
            Debug.Log($"Talus converted {Convert(SceneManager.GetActiveScene().GetRootGameObjects())} components.");

        [MenuItem(Menu, true)]
        private static bool CanConvert() => !Application.isPlaying;

        private void Convert(Rigidbody old)
        {
            replaced.Add(old);
            if (old.TryGetComponent(out TalusDestructible _) || old.TryGetComponent(out CharacterController _)) return;
            var body = Undo.AddComponent<TalusBody>(old.gameObject);
            body.motion = old.isKinematic ? Motion.Kinematic : Motion.Dynamic;
            body.mass = Mathf.Max(old.mass, Constants.MinMass);
            body.enableGravity = old.useGravity;
#if UNITY_6000_0_OR_NEWER
            (body.linearDamping, body.angularDamping) = (old.linearDamping, old.angularDamping);
#else
            (body.linearDamping, body.angularDamping) = (old.drag, old.angularDrag);
#endif
            // The same six bits, but Unity's start at 2.
            body.lockedAxes = (AxisLocks)((int)old.constraints >> 1);
            body.ccd = old.collisionDetectionMode != CollisionDetectionMode.Discrete;
            body.preset = PresetOf(old);
            if (!old.automaticCenterOfMass || !old.automaticInertiaTensor)
            {
                Warn(old, "its own centre of mass and inertia are not converted");
            }
        }

        private void Convert(UnityCollider old)
        {
            if (old.TryGetComponent(out TalusDestructible _))
            {
                replaced.Add(old);
                return;
            }
            if (old is CharacterController controller)
            {
                ColliderConversion.Convert(controller).preset = PresetOf(old);
                replaced.Add(old);
                return;
            }
            var collider = colliders.Convert(old);
            if (collider == null) return;
            replaced.Add(old);
            var (body, isCarried) =
                (old.GetComponentInParent<TalusBody>(true), old.GetComponentInParent<TalusCharacter>(true) != null);
            // A trigger's events need a body, and so does what a character carries.
            if (body == null && (old.isTrigger || isCarried))
            {
                body = Undo.AddComponent<TalusBody>(old.gameObject);
                body.motion = isCarried ? Motion.Kinematic : Motion.Static;
            }
            var preset = old.isTrigger ? "Trigger" : PresetOf(old);
            collider.preset = body != null && body.preset == preset ? "" : preset;
        }

        private string PresetOf(Component old)
        {
            var (layer, name) = (old.gameObject.layer, LayerMask.LayerToName(old.gameObject.layer));
            if (CollisionCatalog.For(old).Presets.Any(preset => preset.Name == name)) return name;
            if (layer != 0) lostLayers.Add(layer);
            return "";
        }
    }
}
