using System;
using UnityEngine;
using UnityPose = UnityEngine.Pose;

namespace Talus.Unity
{
    /// <summary>Small sums on Unity's poses, vectors and meshes.</summary>
    internal static class Geometry
    {
        public static UnityPose GetPose(this Transform transform)
        {
            transform.GetPositionAndRotation(out var position, out var rotation);
            return new UnityPose(position, rotation);
        }

        public static void SetPose(this Transform transform, UnityPose pose) =>
            transform.SetPositionAndRotation(pose.position, pose.rotation);

        public static int Depth(this Transform transform) =>
            transform.parent == null ? 0 : transform.parent.Depth() + 1;

        /// <summary>From the frame into the world.</summary>
        public static UnityPose Times(this UnityPose frame, UnityPose local) =>
            new UnityPose(frame.position + frame.rotation * local.position, frame.rotation * local.rotation);

        /// <summary>From the world into the frame.</summary>
        public static UnityPose In(this UnityPose pose, UnityPose frame)
        {
            var back = Quaternion.Inverse(frame.rotation);
            return new UnityPose(back * (pose.position - frame.position), back * pose.rotation);
        }

        /// <summary>Exactly, where Unity's own comparison has a tolerance.</summary>
        public static bool Is(this UnityPose a, UnityPose b) =>
            a.position.Equals(b.position) && a.rotation.Equals(b.rotation);

        public static UnityPose Blend(UnityPose from, UnityPose to, float share) => new UnityPose(
            Vector3.Lerp(from.position, to.position, share), Quaternion.Slerp(from.rotation, to.rotation, share));

        public static Vector3 Over(this Vector3 a, Vector3 b) => new Vector3(a.x / b.x, a.y / b.y, a.z / b.z);

        public static Vector3 Abs(this Vector3 v) => new Vector3(Mathf.Abs(v.x), Mathf.Abs(v.y), Mathf.Abs(v.z));

        /// <summary>The mesh, if scripts can read it.</summary>
        public static Mesh Readable(Mesh mesh)
        {
            if (mesh == null) throw new InvalidOperationException("it has no mesh");
            if (!mesh.isReadable && Application.isPlaying)
                throw new InvalidOperationException(
                    $"the mesh \"{mesh.name}\" needs Read/Write in its import settings");
            return mesh;
        }

        public static Vec3[] Points(Vector3[] points) => Array.ConvertAll(points, point => (Vec3)point);

        public static Mesh FilteredMesh(this Component component) =>
            component.TryGetComponent(out MeshFilter filter) ? filter.sharedMesh : null;
    }
}
