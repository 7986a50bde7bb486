using System;
using UnityPose = UnityEngine.Pose;

namespace Talus.Unity
{
    /// <summary>Takes the animation into a ragdoll at each step, and draws its bones between steps.</summary>
    internal sealed class RagdollPoser
    {
        // The bone that each is drawn relative to, so that a limp arm stays on an animated shoulder. -1 is the world.
        private readonly int[] holders;
        private readonly bool[] hasBody;
        private readonly bool[] isDrawn;
        private readonly Pose[] animation;
        private readonly Pose[] results;
        private readonly UnityPose[] from;
        private readonly UnityPose[] to;

        /// <summary>Moves a new ragdoll from its rest pose to where its bones are.</summary>
        public RagdollPoser(Ragdoll ragdoll, SkeletonBone[] skeleton, BoneSet bones, UnityPose model)
        {
            var count = skeleton.Length;
            Bones = bones;
            (holders, isDrawn, from, to) =
                (new int[count], new bool[count], new UnityPose[count], new UnityPose[count]);
            (animation, results) = (new Pose[count], new Pose[count]);
            hasBody = Array.ConvertAll(skeleton, bone => (bool)bone.HasBody);
            var bodies = ragdoll.GetBodies();
            foreach (var at in bones.ParentsFirst)
            {
                var parent = unchecked((int)skeleton[at].Parent);
                holders[at] = parent >= 0 && (hasBody[parent] || holders[parent] >= 0) ? parent : -1;
                animation[at] = bones.Bones[at].GetPose().In(model);
                if (!hasBody[at]) continue;
                var body = ragdoll.World.Get(bodies[at]);
                var onBone = ((UnityPose)body.GetState().Pose).In(model.Times(skeleton[at].RestPose));
                body.Teleport(bones.Bones[at].GetPose().Times(onBone));
            }
            BeforeStep(ragdoll, model);
            AfterStep(ragdoll, model);
            to.CopyTo(from, 0);
        }

        public BoneSet Bones { get; }

        public void BeforeStep(Ragdoll ragdoll, UnityPose model) => ragdoll.Update(model, animation, results);

        public void AfterStep(Ragdoll ragdoll, UnityPose model)
        {
            ragdoll.Update(model, default, results);
            for (var at = 0; at < to.Length; at++)
            {
                UnityPose result = results[at];
                from[at] = to[at];
                to[at] = holders[at] < 0 ? model.Times(result) : result.In(results[holders[at]]);
                isDrawn[at] = hasBody[at] && ragdoll.GetBone((uint)at).Mode != RagdollMode.Animated;
            }
        }

        /// <summary>False if a bone has been destroyed.</summary>
        public bool Draw(UnityPose model, float share)
        {
            if (!Bones.Rewind()) return false;
            var bones = Bones.Bones;
            for (var at = 0; at < bones.Length; at++) animation[at] = bones[at].GetPose().In(model);
            foreach (var at in Bones.ParentsFirst)
            {
                if (!isDrawn[at]) continue;
                var pose = Geometry.Blend(from[at], to[at], share);
                bones[at].SetPose(holders[at] < 0 ? pose : bones[holders[at]].GetPose().Times(pose));
            }
            Bones.Remember();
            return true;
        }
    }
}
